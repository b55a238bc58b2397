import pytest
from hypothesis import given

from parser_core import Forbid, InputError, Require, RequireTag
from parser_core.trees.fixes import fix_from_json, fix_to_json, resolve
from tests.strategies import fix_lists


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (Require(0, 2), Require(1, 3)),
        (Require(0, 2, "NP"), Require(0, 2, "VP")),
        (Require(0, 2), Forbid(0, 2)),
        (Forbid(0, 2), Require(0, 2)),
        (Require(0, 2, "S", "VP"), Forbid(0, 2, "VP")),
        (RequireTag(1, "NN"), RequireTag(1, "VB")),
    ],
)
def test_the_later_of_two_conflicting_fixes_wins(earlier, later):
    assert resolve([earlier, later]) == ([later], [earlier])


@pytest.mark.parametrize(
    "fixes",
    [
        [Require(0, 3), Require(1, 3)],
        [Require(0, 2), Forbid(0, 2, "NP")],
        [Require(0, 2, "NP"), Require(0, 2)],
        [Forbid(0, 2), Require(1, 3)],
        [RequireTag(0, "NN"), Forbid(0, 1)],
    ],
)
def test_compatible_fixes_all_stand(fixes):
    assert resolve(fixes) == (fixes, [])


@pytest.mark.parametrize("parts", [(2, 2), (-1, 2), (0, 1, "N P"), (0, 1, "NP)"), (0, 1, ""), (0, 1, "CODE")])
def test_a_fix_that_no_tree_could_hold_is_refused(parts):
    with pytest.raises(InputError):
        Require(*parts)


@given(fix_lists(6))
def test_fixes_survive_json(fixes):
    assert [fix_from_json(fix_to_json(fix)) for fix in fixes] == fixes
