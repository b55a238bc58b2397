"""A parser that starts at once and whose trees are known in advance. `COMMAND` runs the real worker over it.

It puts NP over a determiner and the word after it and S over all, wherever the fixes allow, and doubts every NP.
A re-decode adds ADVP over the last word, so that tests can tell it from the fix itself.
The model named "completing" also proposes empty elements.
"""

import os
import sys
import time
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.interruption import give_way
from parser_core.edits.fixing import apply_fix
from parser_core.edits.working_tree import PinnedTree, WorkingTree
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.completion import Completion, Offer
from parser_core.parsing.examples import Inventory
from parser_core.parsing.label_confidence import LabelFigures
from parser_core.parsing.parser import Analysis, Parser, word_leaf
from parser_core.trees.fixes import Require, resolve, unmet
from parser_core.trees.tree import Leaf, Tree, build_tree
from parser_core.trees.wordless import wordless_subtrees
from parser_core.worker.parsing import Worker
from parser_core.worker.protocol import serve

_ROOT = str(Path(__file__).resolve().parents[1])
COMMAND = [
    sys.executable,
    "-c",
    f"import sys; sys.path[0] = {_ROOT!r}; import tests.fake_parser as it; it.main()",
]
LABELS = ("NP", "VP", "S", "PP", "ADVP")
TAGS = ("NN", "DT", "VBD", "NNS", "IN", ".")
TRACE = "(NP (-NONE- *))"


def wait_for(gate):
    while Path(os.environ["ESPALIER_HOME"], gate).exists():
        time.sleep(0.005)


class FakeAnalysis(Analysis):
    def _decode(self, fixes, previous):
        words, length = self.words, len(self.words)
        if previous is None:
            tags = ["DT" if word.lower() in ("the", "a") else "NN" for word in words]
            chains = {(at, at + 2): ("NP",) for at in range(length) if tags[at : at + 2] == ["DT", "NN"]}
            chains[0, length] = ("S",)
        else:
            tags, chains = previous.tags, previous.chains() | {(length - 1, length): ("ADVP",)}
        leaves = [word_leaf(word, filter(None, [tag])) for word, tag in zip(words, tags, strict=True)]
        tree = build_tree(leaves, chains)
        for fix in fixes:
            tree = apply_fix(tree, fix) if unmet([fix], tree) else tree
        return tree

    def _confidence(self, tree, fixes):
        return {span: 0.6 if "NP" in chain else 0.99 for span, chain in tree.chains().items()}

    def label_confidence(self, tree, fixes=()):
        """It doubts the tag of "loudly", and that a VP has no function tag."""
        tags = {(at, leaf.tag): 0.3 for at, leaf in enumerate(tree.word_leaves()) if leaf.word == "loudly"}
        return LabelFigures(tags, {each: 0.4 for each in tree.brackets() if each[2] == "VP" and tags})

    def _rank_labels(self, tree, span, fixes):
        return [(("NP",), 0.45), (("PP",), 0.42), (("S", "VP"), 0.1)]

    def rank_tags(self, position):
        return [("NN", 0.8), ("VBD", 0.2)]

    def rival_spans(self, tree, fixes=()):
        return {}

    def _best_trees(self, count, fixes):
        """First a VP over all but two words with a PP over the last three, then the VP alone, then neither."""
        wait_for("hold-opinions")
        length = len(self.words)
        if "REFUSED" in self.words or length < 4:
            raise InputError("<b>no</b> parse")
        verb, place = Require(2, length, "VP"), Require(length - 3, length, "PP-LOC")
        trees = [self._decode(resolve([*own, *fixes])[0], None) for own in ([verb, place], [verb], [])]
        return [(tree, -at) for at, tree in enumerate(dict.fromkeys(trees))]


class FakeCompletion(Completion):
    """After a word in -en it proposes (NP *), linked to the first NP if there is one, and after "said" a 0.

    That NP is the subject.
    """

    def complete(self, tree, fixes, tags):
        working = PinnedTree(super().complete(tree, fixes, tags), fixes, afresh=True)
        for node in working.brackets:
            if node not in working.pinned_brackets and not node.is_wrapper:
                node.set_function_tags(["SBJ"] if node is self._first(working, "NP") else [])
        self._propose(working, working.pinned_positions)
        working.renumber()
        return working.tree()

    def add_missing(self, tree, fixes=()):
        working = PinnedTree(tree, fixes, afresh=False)
        self._propose(
            working, working.pinned_positions | {each.position for each in wordless_subtrees(tree).values()}
        )
        return working.tree()

    def confidence(self, tree, fixes=()):
        return {
            at: 0.5 if isinstance(each.shape, Tree) else 0.9 for at, each in wordless_subtrees(tree).items()
        }

    def offers(self, tree, position, fixes=(), count=8):
        found = []
        for text, antecedent, share in (("(SBAR (-NONE- 0) (S (-NONE- *T*)))", "S", 0.3), (TRACE, "NP", 0.2)):
            working = WorkingTree(tree)
            node = self._insert(working, position, parse_tree(text), antecedent)
            found.append(Offer(working.tree(), node.address, share + position / 100))
        return found

    def _propose(self, working, taken):
        for word in working.words:
            if word.end not in taken and word.text.endswith("en"):
                self._insert(working, word.end, parse_tree(TRACE), "NP")
            elif word.end not in taken and word.text == "said":
                self._insert(working, word.end, Leaf("-NONE-", "0"), "")

    def _insert(self, working, position, shape, antecedent):
        gaps = working.gaps(position)
        node = working.insert(next((gap for gap in gaps if not gap.parent.is_wrapper), gaps[0]), shape)
        if target := antecedent and self._first(working, antecedent):
            working.link(node.empty_elements()[-1], target)
        return node

    @staticmethod
    def _first(working, name):
        return next((node for node in working.brackets if node.category == name), None)


class FakeParser(Parser):
    def __init__(self):
        super().__init__("fake", Inventory(categories=LABELS, tags=TAGS, suffixes=("", "SBJ", "TMP")))

    def _analyze(self, words, tags):
        give_way()
        if "POISON" in words:
            os._exit(1)
        return FakeAnalysis(words, tags)


def open_model(model):
    if model == "broken":
        raise InputError("the model is damaged", model)
    parser = FakeParser()
    if model == "completing":
        parser.completer = lambda *_: FakeCompletion()
    return model or "fake", parser


def held_requests():
    for line in sys.stdin.buffer:
        wait_for("hold-replies")
        yield line


def main():
    serve(Worker(open_model), held_requests(), sys.stdout)
