import pytest
from hypothesis import given
from hypothesis import strategies as st

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.layout import Layout, spell
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.writer import format_tree, read_back, rewrite, strip
from parser_core.trees.tree import Leaf, Tree, escape_word
from tests.corpus.bracket_samples import put

# Each pair is one layout, before and after a bracket is put over "the hill".
LAYOUTS = {
    "line": (
        "( (S (NP (DT A) (NN fox)) (VP (VBD ran) (PP (IN up) (DT the) (NN hill))) (. .)) )",
        "( (S (NP (DT A) (NN fox)) (VP (VBD ran) (PP (IN up) (NP (DT the) (NN hill)))) (. .)) )",
    ),
    "1995": (
        "( (S \r\n    (NP (DT A) (NN fox) )\r\n    (VP (VBD ran) \r\n"
        "      (PP (IN up) (DT the) (NN hill) ))\r\n    (. .) ))",
        "( (S \r\n    (NP (DT A) (NN fox) )\r\n    (VP (VBD ran) \r\n"
        "      (PP (IN up) \r\n        (NP (DT the) (NN hill) )))\r\n    (. .) ))",
    ),
    "aligned": (
        "( (S (NP (DT A) (NN fox))\n     (VP (VBD ran)\n\t (PP (IN up) (DT the) (NN hill)))\n     (. .)))",
        "( (S (NP (DT A) (NN fox))\n     (VP (VBD ran)\n\t (PP (IN up)\n"
        "\t     (NP (DT the) (NN hill))))\n     (. .)))",
    ),
}


def rewritten(tree, original):
    return rewrite(tree, original, Layout([spell(original)]))


@pytest.mark.parametrize(("before", "after"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_new_bracket_is_laid_out_as_its_file_would(before, after):
    assert rewritten(parse_tree(after), before) == after


def test_an_edit_keeps_odd_white_space_elsewhere():
    original = "((S  (NP (DT  A)(NN fox))\n\n  (VP (VBD ran))   ))"
    assert rewritten(parse_tree(original.replace("VBD", "VBZ")), original) == original.replace("VBD", "VBZ")


def test_aligned_children_follow_a_longer_label():
    original = "(S (NP (NN a))\n   (VP (VB b)\n       (NP (NN c))))"
    expected = "(SINV (NP (NN a))\n      (VP (VB b)\n          (NP (NN c))))"
    assert rewritten(parse_tree(expected), original) == expected


def test_penn_style():
    assert format_tree(parse_tree(LAYOUTS["line"][1]), "penn") == (
        "( (S\n    (NP (DT A) (NN fox) )\n    (VP (VBD ran)\n      (PP (IN up)\n"
        "        (NP (DT the) (NN hill) )))\n    (. .) ))"
    )


words = st.text("ab()\\#%*/;\u00a0é", min_size=1, max_size=3).filter(
    lambda w: "\\(" not in w and "\\)" not in w
)
leaves = st.builds(Leaf, st.sampled_from(["NN", "SYM", "#"]), words | st.sampled_from([r"\(", r"b\)"]))


def brackets(children):
    return st.builds(
        Tree, st.sampled_from(["S", "NP-1"]), st.lists(children, min_size=1, max_size=3).map(tuple)
    )


trees = brackets(st.recursive(leaves, brackets, max_leaves=8))


@given(trees, st.sampled_from([before for before, _ in LAYOUTS.values()]))
def test_whatever_is_written_reads_back(subtree, original):
    tree = put(parse_tree(original), (0, 1, 1), subtree)
    for text in (format_tree(tree), format_tree(tree, "penn"), rewritten(tree, original)):
        again = read_back(text, tree)
        assert again.words == [escape_word(word).rstrip(" ") for word in tree.words]
        assert (again.labelled_brackets(), again.tags) == (tree.labelled_brackets(), tree.tags)


@pytest.mark.parametrize("child", [Tree("NP", ()), Leaf("NN", ""), Tree("N P", (Leaf("NN", "a"),))])
def test_a_tree_that_would_read_back_as_another_is_refused(child):
    tree = Tree("S", (Leaf("NN", "a"), child))
    with pytest.raises(InputError, match="cannot be written"):
        read_back(str(tree), tree)


def test_strip_drops_empty_elements_function_tags_and_indices():
    tree = parse_tree("( (S-TPC=2 (NP-SBJ-1 (NP (-NONE- *))) (C 0) (VP (V-FIN go) (-LRB- -LRB-))) (ID a-1))")
    assert str(strip(tree)) == "( (S (VP (V-FIN go) (-LRB- -LRB-))) (ID a-1))"
    assert strip(parse_tree("(S (NP (-NONE- *)))")) is None
