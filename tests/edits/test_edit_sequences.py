"""Random sequences of every edit keep the promises that each one makes."""

import random

import pytest

from parser_core.basics.errors import InputError
from parser_core.corpus.reading import read_trees, treebank_files
from parser_core.edits import brackets as bracket_edits
from parser_core.edits import empty_elements as empty_edits
from parser_core.edits import fixing
from parser_core.edits import labels as label_edits
from parser_core.edits import sentences as sentence_edits
from parser_core.edits import words as word_edits
from parser_core.edits.attaching import attach, attachments
from parser_core.edits.coordinating import coordinate
from parser_core.edits.links import marks
from parser_core.edits.regrouping import Phrases
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.fixes import Forbid, Require, RequireTag, holds, resolve
from parser_core.trees.scheme import PENN
from parser_core.trees.tree import Leaf
from tests.edits.editing_examples import EXAMPLES, GAPPED


def random_edit(chance, tree, fixes):
    """An edit's name and result. The arguments are blind guesses, so many are refused."""
    addresses, length = [place.address for place in tree.locate()], len(tree.words)
    node, other = chance.choice(addresses), chance.choice(addresses)
    sister = chance.choice([address for address in addresses if address[:-1] == node[:-1]])
    wordless = chance.choice([place.address for place in tree.locate() if place.start == place.end] or [node])
    label = chance.choice(["NP", "VP", "S-TPC", "C", "NEW"])
    kind = chance.choice([*PENN.empty_elements, "*con*"])
    word = chance.randrange(max(1, length))
    span = (word, chance.randint(word + 1, max(1, length)))
    fix = chance.choice([Require(*span, label), Require(*span), Forbid(*span), RequireTag(word, "NN")])
    edit, *arguments = chance.choice(
        [
            (fixing.add_fixes, [fix]),
            (fixing.accept_level, chance.randrange(4)),
            (bracket_edits.relabel, node, label),
            (bracket_edits.add_bracket, node, sister, label),
            (bracket_edits.remove_bracket, node),
            (bracket_edits.move_edge, chance.choice([*tree.chains(), span]), span),
            (bracket_edits.move_nodes, node, sister, other),
            (bracket_edits.move_nodes, node, sister, node[:-2]),
            (label_edits.toggle_function_tag, node, "SBJ"),
            (label_edits.coindex, node, wordless),
            (label_edits.gap_coindex, node, other),
            (label_edits.remove_index, node),
            (
                empty_edits.insert_empty_element,
                node,
                chance.randrange(3),
                kind,
                None,
                chance.choice([None, other]),
            ),
            (empty_edits.change_empty_element, wordless, kind),
            (empty_edits.shift_empty_element, wordless, chance.choice([-1, 1])),
            (empty_edits.delete_empty_element, wordless),
            (word_edits.correct_word, word, chance.choice(["0", "*", "new", "two words"])),
            (word_edits.split_word, word, ["a", "b"]),
            (word_edits.merge_words, word, word + 2),
            (word_edits.insert_word, word, "new"),
            (word_edits.delete_word, word),
            (sentence_edits.merge_sentences, GAPPED, [Require(0, 1, "NP")]),
            (split_and_merge, word),
            (attach_somewhere, span, chance),
            (coordinate_span, span),
        ]
    )
    return edit.__name__, edit(tree, fixes, *arguments)


def attach_somewhere(tree, fixes, span, chance):
    phrases = Phrases(tree, PENN)
    hosts = [each.host for each in attachments(phrases, span, far=True)]
    if not hosts:
        raise InputError("no host")
    return attach(phrases, fixes, span, chance.choice(hosts))


def coordinate_span(tree, fixes, span):
    return coordinate(Phrases(tree, PENN), fixes, span)


def split_and_merge(tree, fixes, position):
    first, second = sentence_edits.split_sentence(tree, fixes, position)
    merged = sentence_edits.merge_sentences(*first[:2], *second[:2])
    return merged._replace(notices=first.notices + merged.notices)


def empty_elements(tree):
    return sum(isinstance(place.node, Leaf) and place.node.is_empty_element for place in tree.locate())


def check_sequence(tree, seed, steps):
    """Returns the names of the edits that were made."""
    chance, fixes, history = random.Random(seed), (), []
    for _ in range(steps):
        text = str(tree)
        try:
            name, edit = random_edit(chance, tree, fixes)
        except InputError:
            continue
        history.append((name, tree, text))
        after, context = edit.tree, f"{name} on {text}"
        reread = parse_tree(str(after))
        assert (reread.words, reread.brackets()) == (after.words, after.brackets()), context
        assert all(holds(fix, after.chains(), after.tags) for fix in edit.fixes), context
        assert not resolve(edit.fixes)[1], context
        assert edit.focus is None or after.at(edit.focus), context
        if "word" not in name and name != "merge_sentences":
            assert after.words == tree.words, context
        if name != "delete_empty_element":
            assert empty_elements(after) >= empty_elements(tree), context
        if len(marks(after)) < len(marks(tree)) and name not in ("remove_index", "delete_empty_element"):
            assert any("ndex" in notice.text for notice in edit.notices), context
        tree, fixes = after, edit.fixes
    # Undo is a snapshot, so no later edit may have changed an earlier tree.
    assert all(str(snapshot) == text for _, snapshot, text in history)
    return {name for name, _, _ in history}


def test_random_edits_of_small_trees():
    made = [check_sequence(tree, f"{seed} {tree}", 12) for tree in EXAMPLES for seed in range(12)]
    assert len(set().union(*made)) == 24


@pytest.mark.parametrize("corpus", ["masc", "craft", "icepahc"])
def test_random_edits_of_real_trees(shared, corpus):
    trees = read_trees(treebank_files(shared / "treebanks" / corpus / "dev")[0])[:25]
    assert len(set().union(*(check_sequence(tree, seed, 10) for seed, tree in enumerate(trees)))) > 15
