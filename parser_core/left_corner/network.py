"""The Simple Synchrony Network that estimates both probability models (Henderson, section 3)."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from parser_core.gtn.scorers.function_tags import FunctionTagger
from parser_core.gtn.scorers.word_vectors import read_vectors
from parser_core.left_corner import lexicon
from parser_core.left_corner.recurrence import Recurrence, by_time
from parser_core.left_corner.transitions import ATTACH, PROJECT, SHIFT, Form, Stack, advance, derive, root
from parser_core.models.blueprint import Blueprint
from parser_core.models.network import Network, NetworkOptions
from parser_core.parsing.examples import Example, Inventory
from parser_core.trees.tree import Chain, Span

GENERATIVE = "lc-generative"
FIRST_DECISION = ATTACH  # stands for the last decision where there has been none
_GAP = 2  # boundary tokens around each sentence: as far as the tagger and the look-ahead reach
_SHAPE = {"hidden": 192, "word_width": 96, "output_width": 256, "lookahead_width": 128, "tagger_width": 128}
_VECTOR_SPREAD = 0.3  # of word vectors from elsewhere, beside the tags' 0.5
_DROPOUT = 0.2
_WORD_DROPOUT = (0.03, 0.4)  # of the commonest word and of the rarest


@dataclass(frozen=True)
class Tokens:
    """Sentences laid end to end between boundary tokens."""

    words: list[str]  # "" at a boundary
    offsets: list[int]  # each sentence's first token
    lengths: list[int]
    vectors: Tensor  # [tokens, word width], without the tags

    def spread(self, rows: Sequence[Sequence[int]], boundary: int) -> list[int]:
        """One value a token, from one a word."""
        gap = [boundary] * _GAP
        return gap + [value for row in rows for value in (*row, *gap)]


@dataclass(frozen=True)
class TaggedReading:
    """What the network computes once for tagged sentences."""

    tokens: Tokens
    tags: list[int]  # a token; -1 at a boundary
    vectors: Tensor  # [tokens, word width], of the tag-word pairs
    table: Tensor  # [rows, 2 * hidden]: each possible input, already weighted
    sections: list[int]  # where the table's labels, tags and three roles of a token start
    lookahead: Tensor | None  # [tokens, output width]

    def inputs(self, top: Stack, last_decision: int, offset: int, position: int) -> tuple[int, ...]:
        """The table's rows for the hand-chosen inputs of a step."""
        labels, tags, last_words, corner_words, next_words = self.sections
        token, corner = offset + position, offset + top.start
        label = tags + self.tags[corner] if top.form is Form.WORD else labels + 1 + top.label
        # The root has no left corner, and to show it the first word would give away what is to be predicted.
        corner = offset - 1 if top.form is Form.ROOT else corner
        rows = (last_decision, label, last_words + token - 1, corner_words + corner)
        return rows if self.lookahead is None else (*rows, next_words + token)


def local_states(top: Stack, last_decision: int) -> tuple[Any, ...]:
    """The state that the gate may carry on, and then the four structurally local states."""
    carried = top.ancestor if last_decision == SHIFT else top.recent if last_decision >= PROJECT else top.own
    return carried, top.ancestor, top.own, top.corner, top.recent


def _embedding(rows: int, width: int, spread: float) -> nn.Embedding:
    embedding = nn.Embedding(rows, width)
    nn.init.normal_(embedding.weight, std=spread)
    return embedding


class SynchronyNetwork(Network):
    batch_words = 800
    default_epochs = 12.0

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        architecture, inventory, settings, files = blueprint
        self.generative = architecture == GENERATIVE
        self.lexicon = lexicon.Lexicon(files[lexicon.FILE])
        hidden, word, output, lookahead, tagger = (settings[name] for name in _SHAPE)
        chains, tags = len(inventory.chains), len(inventory.tags)
        self.words = _embedding(self.lexicon.size, word, 0.1)
        self.spellings = _embedding(lexicon.SPELLING_ROWS, word, 0.05)
        self.tags = _embedding(1 + tags, word, 0.5)
        self.silver = nn.Parameter(torch.zeros(word))  # marks the sentences whose trees are a parser's output
        self.last_decision = _embedding(PROJECT + chains, 2 * hidden, 0.3)
        self.top_label = _embedding(1 + chains, 2 * hidden, 0.3)
        self.top_tag = _embedding(tags, 2 * hidden, 0.3)
        self.word_roles = nn.Linear(word, (2 if self.generative else 3) * 2 * hidden, bias=False)
        self.history = Recurrence(hidden, links=4)
        self.features = nn.Linear(hidden, output)
        self.kind_output = nn.Linear(output, PROJECT + 1)
        self.label_output = nn.Linear(output, chains)
        if self.generative:
            self.tag_output = nn.Linear(output, tags)
            self.pair_output = nn.Linear(output, self.lexicon.pair_starts[-1])
        else:
            self.lookahead_input = nn.Linear(word, 2 * lookahead)
            self.lookahead = Recurrence(lookahead, links=1)
            self.lookahead_features = nn.Linear(lookahead, output, bias=False)
        self.tagger_hidden = nn.Linear((2 * _GAP + 1) * word, tagger)
        self.tagger_output = nn.Linear(tagger, tags)
        self.function_tagger = FunctionTagger(inventory, word, tagger)

    @classmethod
    def create(cls, architecture: str, examples: Sequence[Example], options: NetworkOptions) -> Self:
        inventory = Inventory().extended(examples)
        files = {lexicon.FILE: lexicon.Lexicon.collect(examples, inventory.tags)}
        settings = _SHAPE | {"hidden": options.hidden or _SHAPE["hidden"]}
        network = cls(Blueprint(architecture, inventory, settings, files))
        if options.vectors:
            rows, table = network.lexicon.words, network.words.weight.data
            for word, vector in read_vectors(options.vectors, rows, table.shape[1]).items():
                if word in rows:
                    table[rows[word], : len(vector)] = _VECTOR_SPREAD * torch.from_numpy(vector)
        return network

    def parameter_groups(self) -> list[dict[str, Any]]:
        tables = {module.weight for module in self.modules() if isinstance(module, nn.Embedding)}
        return [
            {"params": [each for each in self.parameters() if each in tables], "lr": 1e-2},
            {"params": [each for each in self.parameters() if each not in tables], "lr": 3e-3},
        ]

    def _ids(self, values: Any) -> Tensor:
        return torch.from_numpy(np.asarray(values, np.int64)).to(self.device)

    def _dropped(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        # Thrice as fast as dropout().
        return values * torch.rand_like(values).ge_(_DROPOUT).div_(1 - _DROPOUT)

    def embed(self, sentences: Sequence[Sequence[str]]) -> Tokens:
        words = [""] * _GAP + [word for sentence in sentences for word in (*sentence, *[""] * _GAP)]
        lengths = [len(sentence) for sentence in sentences]
        offsets = list(accumulate((length + _GAP for length in lengths[:-1]), initial=_GAP))
        ids = self._ids([self.lexicon.word(word) if word else lexicon.BOUNDARY for word in words])
        if self.training:
            least, most = _WORD_DROPOUT
            hidden = (
                torch.rand(len(ids), device=self.device) < least + (most - least) * ids / self.lexicon.size
            )
            ids = ids.masked_fill(hidden & (ids != lexicon.BOUNDARY), lexicon.UNKNOWN)
        spellings = self.spellings(self._ids([lexicon.spelling(word) for word in words])).sum(1)
        return Tokens(words, offsets, lengths, self._dropped(self.words(ids) + spellings))

    def tag_scores(self, tokens: Tokens) -> Tensor:
        """[tokens but the outermost boundaries, tags], by the window tagger that stands in for the GTN's."""
        count = len(tokens.words) - 2 * _GAP
        windows = torch.cat([tokens.vectors[at : at + count] for at in range(2 * _GAP + 1)], 1)
        scores: Tensor = self.tagger_output(self.tagger_hidden(windows).relu())
        return scores

    def read(
        self, tokens: Tokens, tags: Sequence[Sequence[int]], silver: Sequence[bool] = ()
    ) -> TaggedReading:
        tag_ids = tokens.spread(tags, -1)
        vectors = tokens.vectors + self.tags(self._ids(tag_ids) + 1)
        if any(silver):
            marks = tokens.spread(
                [[mark] * size for mark, size in zip(silver, tokens.lengths, strict=True)], 0
            )
            vectors = vectors + self._ids(marks)[:, None] * self.silver
        roles = self.word_roles(vectors).split(2 * self.history.width, 1)
        parts = [self.last_decision.weight, self.top_label.weight, self.top_tag.weight, *roles]
        sections = list(accumulate(map(len, parts)))[:5]
        lookahead = None if self.generative else self._look_ahead(tokens, vectors)
        return TaggedReading(tokens, tag_ids, vectors, torch.cat(parts), sections, lookahead)

    def _look_ahead(self, tokens: Tokens, vectors: Tensor) -> Tensor:
        """Reads each sentence from right to left, starting at the boundary after it."""
        times = np.array(tokens.spread([range(length, 0, -1) for length in tokens.lengths], 0))
        following = np.where(times > 0, np.arange(len(times)) + 2, 0)
        order, links, sizes = by_time(times, np.stack([following, following], 1))
        states = self.lookahead(self.lookahead_input(vectors[self._ids(order)]), self._ids(links), sizes)
        features: Tensor = self.lookahead_features(self._dropped(states)[self._ids(np.argsort(order))])
        return features

    def output_features(self, reading: TaggedReading, states: Tensor, tokens: Tensor | int) -> Tensor:
        """[steps, output width], for steps at which `tokens` are the next to be shifted."""
        features: Tensor = self.features(self._dropped(states))
        if reading.lookahead is not None:
            features = features + reading.lookahead[tokens + 1]
        return features.relu()

    def decision_scores(self, features: Tensor) -> Tensor:
        """[steps, decisions] log-probabilities: first the kind, and then the label of a projection."""
        kinds = self.kind_output(features).log_softmax(1)
        return torch.cat(
            [kinds[:, :PROJECT], kinds[:, PROJECT:] + self.label_output(features).log_softmax(1)], 1
        )

    def word_scores(self, reading: TaggedReading, features: Tensor, token: int) -> Tensor:
        """[steps] log-probabilities of shifting this token: of its tag, and of its word given the tag."""
        tag = reading.tags[token]
        scores: Tensor = self.tag_output(features).log_softmax(1)[:, tag]
        if tag >= len(self.lexicon.pair_counts):
            return scores
        rows = slice(*self.lexicon.pair_starts[tag : tag + 2])
        pairs = functional.linear(features, self.pair_output.weight[rows], self.pair_output.bias[rows])
        return scores + pairs.log_softmax(1)[:, self.lexicon.pair(tag, reading.tokens.words[token])]

    def _shift_scores(self, reading: TaggedReading, features: Tensor, tokens: list[int]) -> Tensor:
        """`word_scores` with a token of its own for each step. The steps are sorted by tag."""
        tags = [reading.tags[token] for token in tokens]
        pairs = self._ids([self.lexicon.pair(reading.tags[at], reading.tokens.words[at]) for at in tokens])
        counts = self.lexicon.pair_counts
        sizes = np.bincount(tags, minlength=len(counts)).tolist()
        groups = zip(
            features.split(sizes),
            pairs.split(sizes),
            self.pair_output.weight.split(counts),
            self.pair_output.bias.split(counts),
            strict=False,
        )
        losses = [
            functional.cross_entropy(functional.linear(rows, weight, bias), targets, reduction="none")
            if len(rows) and len(bias) > 1
            else rows.new_zeros(len(rows))
            for rows, targets, weight, bias in groups
        ]
        pair_losses = torch.cat([*losses, features.new_zeros(sum(sizes[len(counts) :]))])
        return -pair_losses - functional.cross_entropy(
            self.tag_output(features), self._ids(tags), reduction="none"
        )

    def derivation(self, length: int, chains: Mapping[Span, Chain]) -> list[int]:
        """A tree's decisions as numbers. A chain that the model lacks gives way to its nearest one."""
        inventory = self.inventory
        known = {
            span: inventory.chains[inventory.nearest_chain(chain) or 0] for span, chain in chains.items()
        }
        return [kind + (inventory.chain_ids[chain] if chain else 0) for kind, chain in derive(length, known)]

    def log_probabilities(
        self, reading: TaggedReading, derivations: Sequence[tuple[int, Sequence[int]]]
    ) -> Tensor:
        """[derivations], each given with the number of its sentence. All of them advance together."""
        inputs, links, steps = [], [], []
        for number, (sentence, decisions) in enumerate(derivations):
            top, last, position, offset = root(0), FIRST_DECISION, 0, reading.tokens.offsets[sentence]
            for time, decision in enumerate(decisions):
                inputs.append(reading.inputs(top, last, offset, position))
                links.append(local_states(top, last))
                steps.append((time, number, offset + position, decision))
                top, last = advance(top, decision, position, len(steps), 0), decision
                position += decision == SHIFT
        table = np.array(steps)
        order, ordered_links, sizes = by_time(table[:, 0], np.array(links))
        _, owners, tokens, taken = table[order].T
        weighted = functional.embedding_bag(self._ids(np.array(inputs)[order]), reading.table, mode="sum")
        states = self.history(weighted, self._ids(ordered_links), sizes)
        features = self.output_features(reading, states, self._ids(tokens))
        scores = self.decision_scores(features).gather(1, self._ids(taken)[:, None])[:, 0]
        totals = scores.new_zeros(len(derivations)).index_add(0, self._ids(owners), scores)
        if self.generative:
            shifts = np.flatnonzero(taken == SHIFT)
            shifts = shifts[np.argsort(np.array(reading.tags)[tokens[shifts]], kind="stable")]
            words = self._shift_scores(
                reading, features.index_select(0, self._ids(shifts)), tokens[shifts].tolist()
            )
            totals = totals.index_add(0, self._ids(owners[shifts]), words)
        return totals

    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        tokens = self.embed([example.words for example in examples])
        tags = [[self.inventory.tag_ids.get(tag, 0) for tag in example.tags] for example in examples]
        reading = self.read(tokens, tags, [example.silver for example in examples])
        derivations = [self.derivation(len(example.words), example.chains) for example in examples]
        gold_tags = self._ids(reading.tags[_GAP:-_GAP])
        return (
            functional.cross_entropy(self.tag_scores(tokens), gold_tags, ignore_index=-1, reduction="sum")
            + self.function_tagger.loss(reading.vectors, examples, tokens.offsets)
            - self.log_probabilities(reading, list(enumerate(derivations))).sum()
        )
