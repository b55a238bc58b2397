from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from parser_core.checks.checker import Checker
from parser_core.checks.structure import structure_problems
from parser_core.formats.brackets.reader import parse_tree
from parser_core.project.file import Rule, find_project, write_settings
from tests.edits.editing_examples import GAPPED, HISTORICAL, PASSIVE

ODD = parse_tree("(S (NPP-SBX (DT a) (NNX b)) (VP (VBD c) (DT d)))")


def messages(trees, rules=(), **settings):
    with TemporaryDirectory() as folder:
        write_settings(find_project(folder), rules={rule.name: rule.pattern for rule in rules}, **settings)
        checker = Checker(Path(folder), guidelines=False)
    for at, tree in enumerate(trees):
        checker.add((0, at), tree)
    return [problem.message for _, problem in checker.problems()] + [error.cause for error in checker.faults]


@pytest.mark.parametrize(
    "tree",
    [
        PASSIVE,
        GAPPED,
        HISTORICAL,
        parse_tree("(S (NP-1 (NN a)) (VP (VBN b) (NP-1 (-NONE- *T*))) (NP=2 (NN c)) (NP=2 (NN d)))"),
        parse_tree("(IP-MAT (NP-SBJ-1 (ES það)) (VBD a) (CP-THT-1 (C b)))"),
    ],
)
def test_sound_indexing_in_any_convention_passes(tree):
    assert structure_problems(tree) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("(S (NP (NN a)) (NP (-NONE- *-1)))", "no-antecedent"),
        ("(S (NP (NN a)) (NP (-NONE- *T*)))", "no-antecedent"),
        ("(S (NP (NN a)) (NP-1 (-NONE- *T*)))", "no-antecedent"),
        ("(S (NP (NN a)) (NP=1 (NN b)))", "no-antecedent"),
        ("(S (NP-1 (NN a)) (NP-1 (NN b)))", "clashing-index"),
        ("(S (NP-SBJ (NP (NN a))) (VB b))", "repeated-bracket"),
    ],
)
def test_each_fault_of_structure_is_found(text, kind):
    assert [problem.kind for problem in structure_problems(parse_tree(text))] == [kind]


def test_names_are_known_from_the_scheme_the_project_or_use():
    assert messages([ODD]) == ["unknown label NPP", "unknown function tag SBX", "unknown tag NNX"]
    assert messages([ODD], labels=("NPP",), tags=("NNX",)) == ["unknown function tag SBX"]
    assert messages([ODD] * 5) == []


def test_a_closed_list_is_all_there_is():
    assert messages([PASSIVE] * 6, labels=("NP", "VP"), closed=True) == ["unknown label S"] * 6


def test_another_scheme_is_judged_by_its_own_habits():
    usual, slip = (parse_tree(f"(SENT ({label} (DET le) (NC chat)) (VN (V dort)))") for label in ("GN", "GM"))
    assert messages([usual, slip]) == []
    assert messages([usual] * 700 + [slip]) == ["unknown label GM"]


def test_rules_are_run_and_a_bad_one_is_named():
    found = messages([ODD] * 5, rules=(Rule("stray determiner", "DT > VP"), Rule("broken", "DT >")))
    assert found[:-1] == ["stray determiner"] * 5
    assert "“broken”" in found[-1]


def test_function_tags_are_held_to_their_categories_and_their_rivals():
    clause = "(IP-MAT ({} (N-N a)) (BAG b) (ADJX (DAN c) (ONE+Q-N d)))".format
    trees = [parse_tree(clause(label)) for label in ("NP-SBJ", "NP-SBJ-OB1", "NP-SUB", "NP-SBJ-RSP")]
    assert messages(trees) == [
        "NP-SBJ-OB1 has both SBJ and OB1, which exclude each other",
        "the function tag SUB does not go with NP",
    ]
    assert messages(trees[2:3] * 5) == []
    assert len(messages(trees[2:3] * 9, function_tags_of={"NP": ["SBJ"]})) == 9


def test_a_scheme_that_never_indexes_a_kind_of_trace_is_not_asked_to():
    bare, bound = (parse_tree(f"(IP-MAT (WNP{at} (WPRO a)) (NP-SBJ *T*{at}) (VB b))") for at in ("", "-1"))
    assert messages([bare] * 20) == []
    assert len(messages([bare] * 20 + [bound] * 20)) == 20
