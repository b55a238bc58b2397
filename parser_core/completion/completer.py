"""A model's completion behind the `Completion` interface. Nothing here loads torch."""

from __future__ import annotations

import json
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from parser_core.basics.errors import InputError
from parser_core.completion.features import spellings
from parser_core.completion.filling import Filling
from parser_core.completion.labelling import Labeller
from parser_core.completion.reading import NetworkReading, SkeletonReading
from parser_core.completion.row import TokenRow
from parser_core.completion.runtime import CompletionRuntime, Floats
from parser_core.completion.vocabulary import Annotated, Vocabulary, bare, filler_of, function_set, kind_of
from parser_core.edits.working_tree import Gap, Node, PinnedTree, WorkingTree
from parser_core.encoder.onnx_layers import Stored
from parser_core.gtn.analysis import GtnAnalysis
from parser_core.gtn.parser import GtnParser
from parser_core.models.format import COMPLETION, COMPLETION_WEIGHTS
from parser_core.parsing.completion import Completion, Offer
from parser_core.parsing.examples import Inventory
from parser_core.parsing.label_confidence import SETTING, LabelFigures
from parser_core.parsing.parser import Analysis, Parser
from parser_core.trees.fixes import Fix, RequireEmpty
from parser_core.trees.tree import Address, Leaf, Tree

_OFFERED_ANTECEDENTS = 3


class Completer:
    """A stored completion network. `Parser.analyze` calls it for each sentence."""

    def __init__(self, vocabulary: Vocabulary, settings: dict[str, Any], stored: Stored) -> None:
        self.vocabulary, self.settings, self.stored = vocabulary, settings, stored
        sizes = {"tagger": "tags", "function_tagger": "function_sets", "filler": "fillers"}
        for head, entries in sizes.items():
            if len(stored[f"{head}.output.bias"]) != len(getattr(vocabulary, entries)):
                raise ValueError(f"{head} has the wrong size")
        self.runtime = CompletionRuntime(stored)

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> Completer:
        description = json.loads(files[COMPLETION])
        vocabulary = Vocabulary.from_json(description["vocabulary"])
        return cls(vocabulary, description["settings"], load(files[COMPLETION_WEIGHTS]))

    def to_files(self) -> dict[str, bytes]:
        description = {"settings": self.settings, "vocabulary": self.vocabulary.to_json()}
        return {COMPLETION: json.dumps(description).encode(), COMPLETION_WEIGHTS: save(dict(self.stored))}

    def __call__(self, parser: Parser, analysis: Analysis) -> Completion:
        return NetworkCompletion(self, parser, analysis)


def word_vectors(parser: Parser, sentences: Sequence[Sequence[str]], read: Analysis | None = None) -> Floats:
    """[words, width], from the analysis that has `read` them if there is one.

    Where the architecture has no encoder, completion knows a word by its spelling alone.
    """
    if not (isinstance(parser, GtnParser) and parser.architecture == "gtn"):
        return np.zeros((sum(map(len, sentences)), 1), np.float32)
    return read.encoded if isinstance(read, GtnAnalysis) else parser.scorer.encode(sentences)


def convention_of(parser: Parser, name: str) -> str:
    """The name under which a completion knows a convention: "" for the model's own."""
    return name if parser.inventory.convention_id(name) else ""


class LearntCompletion(Completion, ABC):
    """`votes` is the parser's share in the choice of "tags", and of "function_tags"."""

    def __init__(
        self, vocabulary: Vocabulary, votes: Mapping[str, float], inventory: Inventory, analysis: Analysis
    ) -> None:
        self._vocabulary, self._votes, self._analysis = vocabulary, votes, analysis
        self.labeller = Labeller(vocabulary, inventory, analysis)

    @abstractmethod
    def _reading(self, row: TokenRow, settled_labels: Iterable[Node]) -> SkeletonReading: ...

    def read(self, row: TokenRow, settled_labels: Iterable[Node]) -> SkeletonReading:
        if len(row.working.words) != len(self._analysis.words):
            raise InputError(
                f"the tree has {len(row.working.words)} words, and the sentence {len(self._analysis.words)}"
            )
        return self._reading(row, settled_labels)

    def _read_as_it_stands(self, working: WorkingTree) -> SkeletonReading:
        row = TokenRow(working)
        # A tree without function tags may come from a treebank without them.
        return self.read(row, row.edges if any(map(function_set, row.brackets)) else working.words)

    def complete(self, tree: Tree, fixes: Sequence[Fix], tags: Sequence[str | None]) -> Tree:
        working = PinnedTree(tree, fixes, afresh=True)
        fixed = {word: tag for word, tag in zip(working.words, tags, strict=True) if tag}
        for word, tag in fixed.items():
            word.retag(tag)
        reading = self.read(TokenRow(working), [*fixed, *working.pinned_brackets])
        for word, tag in zip(working.words, self.labeller.tags(reading, self._votes["tags"]), strict=True):
            word.retag(fixed.get(word, tag))
        function_tags = self.labeller.function_tags(reading, self._votes["function_tags"], list(tags))
        for bracket, found in function_tags.items():
            if bracket not in working.pinned_brackets:
                bracket.set_function_tags(found)
        Filling(reading, self._vocabulary, working.pinned_positions).run(working.orphans)
        working.renumber()
        return working.tree()

    def add_missing(self, tree: Tree, fixes: Sequence[Fix] = ()) -> Tree:
        working = WorkingTree(tree)
        Filling(self._read_as_it_stands(working), self._vocabulary, _pinned_positions(fixes)).run()
        return working.tree()

    def confidence(self, tree: Tree, fixes: Sequence[Fix] = ()) -> dict[Address, float]:
        annotated, pinned = Annotated(tree), _pinned_positions(fixes)
        filled = annotated.row.filled()
        if not filled:
            return {}
        reading = self.read(annotated.row, ())
        settled = {gap: gap.subtrees() for gap in annotated.row.gaps if gap.position in pinned}
        reading.settle(settled)
        rankings, found = reading.antecedents(), {}
        for (gap, nodes), fillers in zip(filled.items(), reading.fillers(list(filled)), strict=True):
            for node, shape in zip(nodes, filler_of(nodes), strict=True):
                chance = float(fillers[self._vocabulary.fillers_holding.get(bare(shape), [])].sum())
                for element in node.empty_elements():
                    chance *= dict(rankings[element]).get(annotated.antecedents[element], 0.0)
                found[node.address] = 1.0 if gap in settled else min(chance, 1.0)
        return found

    def label_chances(self, tree: Tree, tags: Sequence[str | None]) -> LabelFigures[float]:
        working = WorkingTree(tree)
        fixed = [word for word, tag in zip(working.words, tags, strict=True) if tag]
        return self.labeller.chances(self.read(TokenRow(working), fixed), self._votes, list(tags))

    def offers(self, tree: Tree, position: int, fixes: Sequence[Fix] = (), count: int = 8) -> list[Offer]:
        reading = self._read_as_it_stands(WorkingTree(tree))
        gaps = [gap for gap in reading.row.gaps if gap.position == position]
        if not gaps:
            return []
        reading.settle({gap: nodes for gap, nodes in reading.row.filled().items() if gap not in gaps})
        chances: Counter[tuple[Gap, Tree | Leaf, Node | None]] = Counter()
        for gap, fillers in zip(gaps, reading.fillers(gaps).tolist(), strict=True):
            present = [(node, bare(*filler_of([node]))) for node in gap.subtrees()]
            for filler, chance in zip(self._vocabulary.fillers, fillers, strict=True):
                for shape, before in _additions(filler, present):
                    chances[gap, shape, before] += chance
        offers = [
            offer
            for addition, chance in chances.most_common(2 * count)
            for offer in self._linked(reading, *addition, chance)
        ]
        return sorted(offers, key=lambda offer: -offer.probability)[:count]

    def _linked(
        self, reading: SkeletonReading, gap: Gap, shape: Tree | Leaf, before: Node | None, chance: float
    ) -> Iterator[Offer]:
        """The subtree in the gap, once for each likely antecedent of its last empty element."""
        working = reading.row.working
        node = working.insert(gap, shape, before)
        rankings = reading.antecedents()
        *others, last = [
            [(element.address, to.address if to else None, share) for to, share in rankings[element]]
            for element in node.empty_elements()
        ]
        tree, address = working.tree(), node.address
        working.remove(node)
        for choice in last[:_OFFERED_ANTECEDENTS] if all(others) else ():
            linked, links = WorkingTree(tree), [*(ranking[0] for ranking in others), choice]
            for source, target, _ in links:
                if target is not None:
                    on_label = kind_of(linked.at(source)) in self._vocabulary.indexed_on_label
                    linked.link(linked.at(source), linked.at(target), on_label)
            yield Offer(linked.tree(), address, chance * math.prod(share for _, _, share in links))


class NetworkCompletion(LearntCompletion):
    def __init__(self, completer: Completer, parser: Parser, analysis: Analysis) -> None:
        known, convention = completer.vocabulary.conventions, convention_of(parser, parser.convention)
        # In a convention that completion has not learnt, only the parser knows the tags.
        votes = completer.settings.get("parser_weights", {}) | ({} if convention in known else {"tags": 1.0})
        super().__init__(completer.vocabulary, votes, parser.inventory, analysis)
        self.calibration = completer.settings.get(SETTING, {})
        self._runtime, self._convention = (
            completer.runtime,
            known.index(convention) if convention in known else 0,
        )
        self._words: dict[str, Any] = {
            "vectors": word_vectors(parser, [analysis.forms], analysis),
            "spellings": spellings(analysis.forms, completer.settings["buckets"]),
        }

    def _reading(self, row: TokenRow, settled_labels: Iterable[Node]) -> SkeletonReading:
        return NetworkReading(
            self._runtime, self._vocabulary, row, self._words, self._convention, settled_labels
        )


def _pinned_positions(fixes: Sequence[Fix]) -> set[int]:
    return {fix.position for fix in fixes if isinstance(fix, RequireEmpty)}


def _additions(
    filler: Sequence[Tree | Leaf], present: Sequence[tuple[Node, Tree | Leaf]]
) -> Iterator[tuple[Tree | Leaf, Node | None]]:
    """The filler's subtrees that a gap lacks, each with the one that it would stand before."""
    waiting = list(present)
    for shape in filler:
        if waiting and bare(shape) == waiting[0][1]:
            del waiting[0]
        elif not any(bare(shape) == other for _, other in waiting):
            yield shape, waiting[0][0] if waiting else None
