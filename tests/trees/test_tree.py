from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import Leaf, Tree


def test_changing_what_a_walk_returned_does_not_change_the_next_answer():
    tree = parse_tree("(S (NP (NN rain)) (VP (VBD fell)))")
    for walk in (tree.word_leaves, tree.locate, tree.labelled_brackets):
        expected = list(walk())
        walk().clear()
        assert walk() == expected != []


def test_a_tree_in_the_place_of_one_that_is_gone_has_its_own_words():
    words = [str(number) for number in range(1, 100)]
    assert [Tree("NP", (Leaf("CD", word),)).words[0] for word in words] == words
