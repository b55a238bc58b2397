import pytest

from parser_core import read_trees
from parser_core.formats.brackets.reader import parse_tree
from parser_core.learning.clashes import find_clash
from tests.tiny import tiny_trees

HISTORICAL = parse_tree(
    "(IP-MAT (NP-SBJ (D the) (N goat)) (VBD saw) (NP-OB1 (D a) (N moth)) (PP (P near) (NP (PRO us))) (. .))"
)


def test_a_few_trees_in_another_scheme_are_found_and_their_names_given():
    clash = find_clash([*tiny_trees(40), *[HISTORICAL] * 5])
    assert clash.minority == [40, 41, 42, 43, 44]
    assert "IP" in clash.theirs and "DT" in clash.others and "two clashing schemes: 5 use" in str(clash)


@pytest.mark.parametrize("trees", [[], tiny_trees(40), [HISTORICAL] * 10, [*tiny_trees(40), HISTORICAL]])
def test_one_scheme_or_one_odd_tree_is_no_clash(trees):
    assert find_clash(trees) is None


def test_real_treebanks_clash_with_each_other_and_never_with_themselves(shared):
    names = ("icepahc/dev", "icon/dev.mrg", "masc/dev")
    corpora = [list(read_trees(shared / "treebanks" / name))[:150] for name in names]
    for at, trees in enumerate(corpora):
        assert not any(find_clash(trees[:count]) for count in (10, 30, 150))
        for others in corpora[:at]:
            assert find_clash([*trees, *others[20:40]]) and find_clash([*trees, *others])
