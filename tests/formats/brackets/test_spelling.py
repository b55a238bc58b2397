from dataclasses import replace

import pytest

from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.errors import BracketError, DiscontinuousError
from parser_core.formats.brackets.layout import Layout
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.writer import read_back, rewrite, strip
from parser_core.trees.tree import Leaf, Tree
from tests.corpus.bracket_samples import MORE


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(S (NP (NNS Geese goose)) (VP (VBD flew fly)) (. . .))", "Geese|flew|."),
        ("(S (z 0 0) (v es ser))", "0|es"),
        ("(S (nc Sol sol))", "Sol"),
        ("(NP (NNP New York) (NN ice cream))", "New York|ice cream"),
        ("(INTJ (UH ha ha))", "ha ha"),
        ("(NP (NNS Results result))", "Results"),
        ("(NP (NN Tea time))", "Tea time"),
        ("(NP (NNP Big Ben) (NN tea time))", "Big Ben|tea time"),
        ("(np (prop São Paulo))", "São Paulo"),
        ("(S (NNP Ann Ann) (VBD saw see) (PRP me I))", "Ann|saw|me"),
        ("(S (N học sinh) (A chăm chỉ) (V làm bài) (. .))", "học sinh|chăm chỉ|làm bài|."),
        ("(S (NP (p Jón Jónsson (lemma Jón Jónsson))) (to 0 (lemma 0) (exp_seg x)))", "Jón Jónsson|0"),
        ("( (META (SPEAKER a) (PLACE b)) (S (N c)))", "c"),
        ("( (META (NP (N Chapter) (NUM 1))) (ID x))", "Chapter|1"),
        ("(TOP (META (NN Photo)) (S (NN a)))", "Photo|a"),
        (
            "(S (NP It) (VP said (SBAR 0 (S (NP *) (VP scored (NP 0) (NP 0 goals))))))",
            "It|said|scored|0|0|goals",
        ),
        ("(IP (MD 0) (VBD *) (CD 0) (SYM *))", "0|*"),
        ("(S (NN 1=a) (SYM 2==))", "a|="),
        ("(X (SYM 1=1))", "1=1"),
        ("(S (X 0) (X 1) (X 2))\t( a )", "(|a|)"),
    ],
)
def test_which_leaves_are_words(text, words):
    assert parse_tree(text).words == words.split("|")


def test_numbered_words_are_never_reordered():
    for text in ("(S (X (A 0=a) (C 2=c)) (B 1=b))", "(S (X (A 0) (C 2)) (B 1))\ta b c"):
        with pytest.raises(DiscontinuousError) as raised:
            parse_tree(text)
        assert raised.value.words == ("a", "b", "c")
    with pytest.raises(BracketError, match="3 words"):
        parse_tree("(S (A 0) (B 1))\ta b c")


def retagged_with_a_new_word(tree):
    """As edits make leaves: afresh, with no lemma."""

    def bracket(node, children):
        return Tree(node.label, (*children, Leaf("x", "new")) if node.label == "S" else tuple(children))

    return tree.fold(lambda leaf: Leaf("z", leaf.text) if leaf.tag == "n" else leaf, bracket)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(S (n Geese goose) (v flew fly))", "(S (z Geese goose) (v flew fly) (x new _))"),
        ("(S (n Geese (lemma goose) (seg a)))", "(S (z Geese (lemma goose) (seg a)) (x new))"),
        ("(T (S (n 0=a)) (v 1=b))\tnote", "(T (S (z 0=a) (x 1=new)) (v 2=b))\tnote"),
        ("(T (S (n 0)) (v 1))\ta b", "(T (S (z 0) (x 1)) (v 2))\ta new b"),
        ("( (META (ID a) (COMMENT )) (S (n b)))", "( (META (ID a) (COMMENT )) (S (z b) (x new)))"),
        ("(VP said (SBAR 0 (S so it)))", "(VP said (SBAR 0 (S so it (x new))))"),
    ],
)
def test_an_edited_tree_is_spelt_as_it_was(before, after):
    tree = retagged_with_a_new_word(parse_tree(before))
    assert rewrite(tree, before, Layout()) == after
    assert read_back(after, tree).words == tree.words


def test_a_corrected_word_keeps_its_lemma():
    tree = Tree("S", (Leaf("n", "Geese"), Leaf("v", "flew")))
    assert rewrite(tree, "(S (n Gese goose) (v flew fly))", Layout()) == "(S (n Geese goose) (v flew fly))"


def test_stripping_renumbers_the_words():
    text = "(S (NP (-NONE- 0=*)) (VB 1=Go))"
    assert rewrite(strip(parse_tree(text)), text, Layout()) == "(S (VB 0=Go))"


def test_lemmas_follow_their_words_into_a_new_sentence_and_can_be_retyped():
    document = StoredDocument.open(MORE / "tag-word-lemma-leaves.tbf")
    subject, *rest = document[0].tree.children[0].children
    document.replace(0, 1, [Sentence(tree=Tree("S", part)) for part in ((subject,), tuple(rest))])
    assert "(vmis3p0 subieron subir)" in document.bracket_text(1)
    retyped = parse_tree(document.bracket_text(1).replace("subir)", "subirse)"))
    document.replace(1, 2, [replace(document[1], tree=retyped)])
    assert "subieron subirse" in document.bracket_text(1)
