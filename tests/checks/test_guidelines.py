import pytest

from parser_core.checks.checker import Checker
from parser_core.checks.guidelines import guideline_problems
from parser_core.corpus.reading import read_trees
from parser_core.formats.brackets.reader import parse_tree
from tests.edits.editing_examples import HISTORICAL

RELATIVE = "(NP (NP (NNS figs)) (SBAR (WHNP{} (WDT that)) (S (NP-SBJ (PRP we)) (VP (VBD ate) {}))))"
PASSIVE = "(S (NP-SBJ-1 (PRP It)) (VP {} (VP (VBN eaten) {})))"
COMPLETE = parse_tree(RELATIVE.format("-1", "(NP (-NONE- *T*-1))"))
SKELETON = parse_tree(RELATIVE.format("", ""))


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (str(COMPLETE), []),
        (RELATIVE.format("-1", "(NP-1 (-NONE- *T*))"), []),
        (str(SKELETON), ["no-trace"]),
        (RELATIVE.format("-1", "(ADVP (-NONE- *T*-1))"), ["trace-category"]),
        (RELATIVE.format("-1", "(PP-1 (-NONE- *T*))"), ["trace-category"]),
        (PASSIVE.format("(VBD was)", "(NP (-NONE- *-1))"), []),
        (PASSIVE.format("(VBD was)", "(PP (IN at) (NP (-NONE- *-1)))"), []),
        (PASSIVE.format("(VBZ has)", ""), []),
        (PASSIVE.format("(VBD was)", ""), ["no-passive-trace"]),
        (PASSIVE.format("(VBD got)", "(SBAR (-NONE- 0) (FRAG (RB so)))"), ["no-passive-trace"]),
        ("(NP (NP (NNS figs)) (VP (VBN eaten) (ADVP (RB raw))))", ["no-passive-trace"]),
        ("(S (VP (VB Go)))", ["no-subject"]),
        ("(S (NP-TMP (NN Today)) (VP (VB go)))", ["no-subject"]),
        ("(S (NP-SBJ (-NONE- *)) (VP (VB Go)))", []),
        ("(S (NP (PRP We)) (VP (VBP go)))", []),
        ("(S-UNF (VP (VB Go)))", []),
        ("(SBARQ (WHADVP (WRB Why)) (FRAG (RB not)))", []),
    ],
)
def test_each_breach_of_the_guidelines_is_found(text, kinds):
    assert [problem.kind for problem in guideline_problems(parse_tree(text))] == kinds


KINDS = ("no-trace", "no-subject", "no-passive-trace", "trace-category")


def reported(files):
    checker = Checker(None)
    for file, trees in enumerate(files.values()):
        for at, tree in enumerate(trees):
            checker.add((file, at), tree)
    return [list(files)[file] for (file, _), it in checker.problems() if it.kind in KINDS], checker


def test_only_files_that_write_empty_elements_are_told_of_missing_ones():
    files = {
        "complete": [SKELETON, COMPLETE],
        "skeletons": [SKELETON] * 3,
        "just begun": [COMPLETE, *[SKELETON] * 20],
        "historical": [HISTORICAL],
    }
    found, checker = reported(files)
    assert found == ["complete"]
    assert [name for file, name in enumerate(files) if checker.check(file, SKELETON)] == ["complete"]


def test_a_corrected_treebank_gets_few_warnings(shared):
    trees = read_trees(shared / "treebanks/masc/dev")
    assert len(reported({"dev": trees})[0]) < len(trees) / 50
