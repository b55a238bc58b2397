"""A parser for the 1995 edition of Penn's scheme: it decodes in today's, and the result is converted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property

from parser_core.edits.annotation import added_subtrees
from parser_core.edits.edition_1995 import LATER_LABELS, chains_1995, label_1995, tag_1995, tags_1995
from parser_core.edits.working_tree import Node, PinnedTree, WorkingTree
from parser_core.parsing.completion import Completion, Offer
from parser_core.parsing.label_confidence import Labelled
from parser_core.parsing.parser import Analysis, Parser
from parser_core.parsing.precedents import Precedents
from parser_core.trees.diff import changed_spans
from parser_core.trees.fixes import Fix, crosses
from parser_core.trees.labels import split_label, split_trace
from parser_core.trees.tree import Address, Chain, Leaf, Span, Tree, build_tree, categories_of

_NEAREST_CONVENTION = "masc"  # It brackets PRN and tags "to" as the 1995 Treebank does.


def _converted(tree: Tree, fixes: Sequence[Fix], fixed_tags: Sequence[str | None]) -> Tree:
    tree = build_tree(tree.word_leaves(), chains_1995(tree, fixes))
    tags = [fixed or tag for fixed, tag in zip(fixed_tags, tags_1995(tree), strict=True)]
    return build_tree(list(map(Leaf, tags, tree.words)), tree.chains(whole_labels=True))


class Parser1995(Parser):
    def __init__(self, parser: Parser) -> None:
        super().__init__(parser.architecture, parser.inventory)
        self._parser, self.reads_forms = copy(parser), False
        self.precedents, self._parser.precedents = parser.precedents, Precedents()
        self._parser.convention = parser.convention or _NEAREST_CONVENTION
        # With NML disabled, the decoder would put its next best label there, where 1995 has no bracket.
        self._parser.disabled_labels = parser.disabled_labels - {"NML"} | LATER_LABELS - {"NML"}
        self.disabled_labels = parser.disabled_labels | LATER_LABELS
        self.completer = parser.completer and (lambda _, analysis: analysis.completion)

    def _analyze(self, words: list[str], tags: list[str | None]) -> Analysis:
        return _Analysis1995(self._parser.analyze(words, tags), tags, self.disabled_labels)

    def parse(self, sentences: Iterable[Sequence[str]]) -> Iterator[Tree]:
        if self.precedents:
            return super().parse(sentences)
        return (_converted(tree, [], [None] * len(tree.words)) for tree in self._parser.parse(sentences))


class _Analysis1995(Analysis):
    def __init__(self, analysis: Analysis, tags: list[str | None], disabled: frozenset[str]) -> None:
        super().__init__(analysis.words, tags)
        self._analysis, self._disabled = analysis, disabled
        self.completion = _Completion1995(analysis.completion)

    @cached_property
    def _converted_away(self) -> dict[Span, Chain]:
        """The model's own brackets, where the conversion of its first tree changes them."""
        tree = self._analysis.decode()
        chains = tree.chains()
        return {span: chains[span] for span in changed_spans(chains, categories_of(chains_1995(tree)))}

    def _as_the_model_has_it(self, tree: Tree, fixes: Sequence[Fix]) -> Tree:
        """The tree with the NML brackets that the model expects, where converting would take them out again."""
        chains, leaves, fixed = tree.chains(), tree.word_leaves(), {fix.span for fix in fixes}
        restored = {
            span: chain
            for span, chain in self._converted_away.items()
            if span not in fixed and not any(crosses(span, other) for other in chains)
        }
        if not restored:
            return tree
        back = categories_of(chains_1995(build_tree(leaves, chains | restored)))
        restored = {span: chain for span, chain in restored.items() if back.get(span) == chains.get(span)}
        return build_tree(leaves, chains | restored)

    def _decode(self, fixes: list[Fix], previous: Tree | None) -> Tree:
        tree = self._analysis.decode(fixes, previous and self._as_the_model_has_it(previous, fixes))
        return _converted(tree, fixes, self._fixed_tags(fixes))

    def _confidence(self, tree: Tree, fixes: list[Fix]) -> dict[Span, float]:
        confidence = self._analysis.confidence(self._as_the_model_has_it(tree, fixes), fixes)
        return {span: confidence[span] for span in tree.chains()}

    def _best_trees(self, count: int, fixes: list[Fix]) -> list[tuple[Tree, float]]:
        trees, tags = self._analysis.best_trees(count, fixes), self._fixed_tags(fixes)
        return [(_converted(tree, fixes, tags), score) for tree, score in trees]

    def _rank_labels(self, tree: Tree, span: Span, fixes: list[Fix]) -> list[tuple[Chain, float]]:
        ranked = self._analysis.rank_labels(self._as_the_model_has_it(tree, fixes), span, fixes)
        return [(chain, share) for chain, share in ranked if self._disabled.isdisjoint(chain)]

    def rival_spans(self, tree: Tree, fixes: Iterable[Fix] = ()) -> dict[Span, float]:
        fixes = list(fixes)
        return self._analysis.rival_spans(self._as_the_model_has_it(tree, fixes), fixes)

    def function_chances(self, tree: Tree, tags: list[str | None]) -> dict[Labelled, float]:
        return self._analysis.function_chances(tree, tags)

    def rank_tags(self, position: int) -> list[tuple[str, float]]:
        shares: dict[str, float] = {}
        for tag, share in self._analysis.rank_tags(position):
            tag = tag_1995(self.words[position], tag)
            shares[tag] = shares.get(tag, 0.0) + share
        return sorted(shares.items(), key=lambda pair: -pair[1])


class _Completion1995(Completion):
    def __init__(self, completion: Completion) -> None:
        self._completion = completion

    def complete(self, tree: Tree, fixes: Sequence[Fix], tags: Sequence[str | None]) -> Tree:
        whole = self._completion.complete(tree, fixes, tags)
        working = PinnedTree(whole, fixes, afresh=False)
        for word, given, tag in zip(working.words, tags, tags_1995(whole), strict=True):
            word.label = given or tag
        for node in working.root.walk():
            if node.text is None and node.has_words and node not in working.pinned_brackets:
                node.label = label_1995(node.label)
            elif not node.has_words and node.start not in working.pinned_positions:
                _respell(node)
        return working.tree()

    def add_missing(self, tree: Tree, fixes: Sequence[Fix] = ()) -> Tree:
        return _with_additions_respelt(tree, self._completion.add_missing(tree, fixes))

    def confidence(self, tree: Tree, fixes: Sequence[Fix] = ()) -> dict[Address, float]:
        """A subject's * is right if the model would write either * or *PRO* there."""
        confidence, working = self._completion.confidence(tree, fixes), WorkingTree(tree)
        subjects = [
            node
            for node in working.root.empty_elements()
            if split_trace(node.text or "")[0] == "*"
            and "SBJ" in split_label(node.carrier.label).function_tags
        ]
        for node in subjects:
            node.text = f"*PRO{node.text}"
        as_pro = self._completion.confidence(working.tree(), fixes) if subjects else {}
        for address, share in as_pro.items():
            if any(node.address[: len(address)] == address for node in subjects):
                confidence[address] = min(confidence.get(address, 0.0) + share, 1.0)
        return confidence

    def offers(self, tree: Tree, position: int, fixes: Sequence[Fix] = (), count: int = 8) -> list[Offer]:
        merged: dict[Tree, Offer] = {}
        for outcome, address, probability in self._completion.offers(tree, position, fixes, count):
            outcome = _with_additions_respelt(tree, outcome)
            probability += merged[outcome].probability if outcome in merged else 0.0
            merged[outcome] = Offer(outcome, address, probability)
        return sorted(merged.values(), key=lambda offer: -offer.probability)


def _respell(node: Node) -> None:
    if node.text is None:
        node.label = label_1995(node.label)
    elif node.text.startswith("*PRO*"):
        node.text = node.text.removeprefix("*PRO")


def _with_additions_respelt(before: Tree, after: Tree) -> Tree:
    """What was in the tree already stays as it was written."""
    added, working = added_subtrees(before, after), WorkingTree(after)
    for top in [node for node in working.root.walk() if not node.has_words and node.address in added]:
        for node in top.walk():
            _respell(node)
    return working.tree()
