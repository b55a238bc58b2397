"""The paper's own scorers (Collobert 2011, equations 1 to 4): the window and the sentence approach.

They read word by word. Their scores are then summed over each chunk of the history along the three paths of
Figure 4, which gives the lattice over units that every scorer shares.
"""

from __future__ import annotations

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from parser_core.gtn import history as columns
from parser_core.gtn.history import BEGIN, END, INSIDE, OUTSIDE, SINGLE, ChunkHistory
from parser_core.gtn.inference import Reading
from parser_core.gtn.layout import NO_TAG, offsets_of
from parser_core.gtn.scorers.function_tags import FunctionTagger
from parser_core.gtn.scorers.likelihood import Transitions
from parser_core.gtn.scorers.scorer import Scorer, neighbours
from parser_core.gtn.scorers.word_tagger import WordTagger
from parser_core.gtn.scorers.word_vectors import read_vectors
from parser_core.models.blueprint import Blueprint
from parser_core.models.network import NetworkOptions
from parser_core.parsing.examples import Example, Inventory
from parser_core.parsing.word_forms import CAPITALS_CLASSES, capitals, plain_form, spelling

# The paper's sizes (section 5).
_WORD, _CAPITALS, _TAG, _DISTANCE, _HISTORY = 50, 5, 5, 5, 10
_REACH = 2  # K = 5
_HIDDEN = 300
_SENTENCE_WIDTH = 300
_FARTHEST = 30  # Greater distances share one entry.

_TAGGER_WIDTH = 160
_SPELLING_BUCKETS = 16_384
_UNKNOWN = 0
_NUMBER = re.compile(r"[-+]?\d[\d.,:/-]*")
_WORD_DROPOUT = 0.25  # A word seen n times stands in for the unknown word 0.25 / (0.25 + n) of the time.


def dictionary_form(word: str) -> str:
    form = plain_form(word).lower()
    return "NUMBER" if _NUMBER.fullmatch(form) else form


class WordTransitions(Transitions):
    """B to E is tied to B to I and I to E, so a chunk's score does not depend on how units divide its words."""

    def matrix(self) -> Tensor:
        begin, inside, end = (torch.arange(1 + role, len(self.initial), 4) for role in (BEGIN, INSIDE, END))
        tied = self.scores[begin, inside] + self.scores[inside, end] - self.scores[inside, inside]
        return self.scores.index_put((begin, end), tied)

    def over_units(self, scores: Tensor, sizes: Tensor) -> Tensor:
        """[units, tags] from [words, tags]: a chunk is B I … I, I … I, I … I E or O … O."""
        unit = torch.repeat_interleave(sizes)
        stops = sizes.cumsum(0)
        roles = scores[:, 1:].unflatten(1, (-1, 4))
        runs = torch.cat([scores[:, :1], roles[:, :, INSIDE]], 1)  # O, and each label's I
        stay = self.scores.diagonal()
        totals = runs.new_zeros(len(sizes), runs.shape[1]).index_add(0, unit, runs)
        totals = totals + (sizes[:, None] - 1) * torch.cat([stay[OUTSIDE, None], stay[1 + INSIDE :: 4]])
        first, last, inside = (
            roles.index_select(0, stops - sizes),
            roles.index_select(0, stops - 1),
            totals[:, 1:],
        )
        begin = inside - first[:, :, INSIDE] + first[:, :, BEGIN]
        end = inside - last[:, :, INSIDE] + last[:, :, END]
        return torch.cat(
            [totals[:, :1], torch.stack([begin, inside, end, first[:, :, SINGLE]], 2).flatten(1)], 1
        )


class WordScorer(Scorer):
    batch_words = 300
    default_epochs = 12.0
    transitions: WordTransitions

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        architecture, inventory, settings, files = blueprint
        self.conventions = nn.ParameterList()
        entries = [line.rpartition("\t") for line in files["words.txt"].split("\n")]
        self._word_ids = {word: number for number, (word, _, _) in enumerate(entries, 1)}
        self._counts = torch.tensor([0, *(int(count) for _, _, count in entries)])
        labels, word_width = len(inventory.chains), settings["word_width"]
        self.words = nn.Embedding(1 + len(entries), word_width)
        self.capitals = nn.Embedding(CAPITALS_CLASSES, _CAPITALS)
        self.tags = nn.Embedding(len(inventory.tags), _TAG) if settings["use_tags"] else None
        self.history = nn.Embedding(1 + 4 * labels, _HISTORY)
        width = word_width + _CAPITALS + _HISTORY + (_TAG if settings["use_tags"] else 0)
        self.padding = nn.Parameter(torch.randn(1, width))
        width *= 2 * _REACH + 1
        if architecture == "gtn-sentence":
            self.distances = nn.Embedding(2 * _FARTHEST + 1, _DISTANCE)
            # M0 of equation 4, in two parts, so that the words' part is computed once for all distances.
            self.combine = nn.Linear(width, _SENTENCE_WIDTH)
            self.combine_distances = nn.Linear((2 * _REACH + 1) * _DISTANCE, _SENTENCE_WIDTH, bias=False)
            width = _SENTENCE_WIDTH
            self._start_local()
        self.hidden = nn.Linear(width, settings["hidden"])
        self.output = nn.Linear(settings["hidden"], 1 + 4 * labels)
        self.transitions = WordTransitions(labels)
        tagger_width = settings["tagger_width"]
        self.tagger = WordTagger(word_width, len(inventory.tags), tagger_width, settings["spelling_buckets"])
        self.function_tagger = FunctionTagger(inventory, tagger_width, tagger_width)

    def _start_local(self) -> None:
        """Far words start out alike and weak, or the max would at first be noise from all over the sentence."""
        distance = torch.arange(-_FARTHEST, _FARTHEST + 1)[:, None]
        self.distances.weight.data *= 4 / (1 + distance.abs())

    @classmethod
    def create(cls, architecture: str, examples: Sequence[Example], options: NetworkOptions) -> Self:
        counts = Counter(dictionary_form(word) for example in examples for word in example.words)
        vectors = read_vectors(options.vectors, counts, _WORD) if options.vectors else {}
        entries = dict(counts.most_common()) | {word: 0 for word in vectors if word not in counts}
        settings = {
            "word_width": len(next(iter(vectors.values()))) if vectors else _WORD,
            "hidden": options.hidden or _HIDDEN,
            "use_tags": options.use_tags,
            "tagger_width": min(_TAGGER_WIDTH, options.hidden or _HIDDEN),
            "spelling_buckets": _SPELLING_BUCKETS,
        }
        files = {"words.txt": "\n".join(f"{word}\t{count}" for word, count in entries.items())}
        scorer = cls(Blueprint(architecture, Inventory().extended(examples), settings, files))
        scorer.words.weight.data *= 0.3
        if vectors:
            rows = [scorer._word_ids[word] for word in vectors]
            scorer.words.weight.data[rows] = torch.from_numpy(np.stack(list(vectors.values())))
        return scorer

    def extended(self, examples: Sequence[Example], files: Mapping[str, str] | None = None) -> Self:
        counts = Counter(dictionary_form(word) for example in examples for word in example.words)
        added = "".join(f"\n{word}\t{n}" for word, n in counts.most_common() if word not in self._word_ids)
        grown = super().extended(examples, {"words.txt": self.files["words.txt"] + added})
        grown.words.weight.data[len(self._counts) :] = self.words.weight.data[_UNKNOWN]
        return grown

    def parameter_groups(self) -> list[dict[str, Any]]:
        tables = [module.weight for module in self.modules() if isinstance(module, nn.Embedding)]
        tables += [self.transitions.scores, self.transitions.initial]
        others = [parameter for parameter in self.parameters() if all(parameter is not it for it in tables)]
        return [{"params": tables, "lr": 2e-2}, {"params": others, "lr": 3e-3}]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """[words, 3 + summary]: each word's id, capitals and predicted tag, then the tagger's state."""
        words = [word for sentence in sentences for word in sentence]
        ids = torch.tensor([self._word_ids.get(dictionary_form(word), _UNKNOWN) for word in words])
        if self.training:
            ids[torch.rand(len(ids)) < _WORD_DROPOUT / (_WORD_DROPOUT + self._counts[ids])] = _UNKNOWN
        ids = ids.to(self.device)
        classes = torch.tensor([capitals(plain_form(word)) for word in words], device=self.device)
        spellings = torch.tensor([spelling(word) for word in words], device=self.device)
        # Detached: with the tags switched off, nothing that the tagger learns may reach the parser.
        states = self.tagger(self.words(ids).detach(), classes, spellings, [len(each) for each in sentences])
        best = self.tagger.output(states.detach()).argmax(1)
        return torch.cat([torch.stack([ids, classes, best], 1), states], 1)

    def tag_scores(self, encoded: Tensor, offsets: Sequence[int]) -> Tensor:
        return self.tagger.output(encoded[:, 3:])

    def read(self, encoded: Tensor, offsets: list[int], given_tags: Tensor) -> Reading[Tensor]:
        ids, classes, predicted = encoded[:, :3].detach().long().T
        tables = [self.words(ids), self.capitals(classes)]
        if self.tags is not None:
            tables.append(self.tags(torch.where(given_tags == NO_TAG, predicted, given_tags)))
        return Reading(offsets, (torch.cat(tables, 1),), encoded[:, 3:])

    def level_scores(
        self, reading: Reading[Tensor], features: Tensor, sentences: Sequence[int], lengths: Sequence[int]
    ) -> Tensor:
        sizes = features[:, columns.STOP] - features[:, columns.FIRST]
        spans = [range(*reading.offsets[sentence : sentence + 2]) for sentence in sentences]
        positions = torch.from_numpy(np.concatenate(spans)).to(features.device)
        words = torch.cat([reading.words[0].index_select(0, positions), self._history(features, sizes)], 1)
        counts = [len(span) for span in spans]
        near = neighbours(counts, _REACH, features.device)
        inputs = functional.embedding(near, torch.cat([words, self.padding])).flatten(1)
        if self.architecture == "gtn-sentence":
            inputs = self._over_sentence(self.combine(inputs), counts)
        return self.transitions.over_units(self.output(torch.tanh(self.hidden(inputs))), sizes)

    def _history(self, features: Tensor, sizes: Tensor) -> Tensor:
        """Each word's IOBES tag in the outermost chunk over it (section 4), embedded."""
        label = features[:, columns.LABEL].repeat_interleave(sizes) - 1
        role = torch.full_like(label, INSIDE)
        role[sizes.cumsum(0) - sizes] = BEGIN
        role[sizes.cumsum(0) - 1] = torch.where(sizes == 1, SINGLE, END)
        return self.history(torch.where(label < 0, OUTSIDE, 1 + 4 * label + role))

    def _over_sentence(self, combined: Tensor, counts: Sequence[int]) -> Tensor:
        """Equation 4: for each word, the max over all words of their features and their distance from it."""
        longest = max(counts)
        window = torch.arange(1 - longest, longest)[:, None] + torch.arange(-_REACH, _REACH + 1)
        ids = (window.clamp(-_FARTHEST, _FARTHEST) + _FARTHEST).to(combined.device)
        by_distance = self.combine_distances(self.distances(ids).flatten(1))  # [2 * longest - 1, width]
        # The winners are found without gradients, which then flow through one word for each feature.
        winners, distances, start = [], [], 0
        with torch.no_grad():
            # shifted[n, feature, m] is for the word at m, seen from the word at n.
            shifted = by_distance.T.contiguous().unfold(1, longest, 1).transpose(0, 1)
            for count in counts:
                own = combined[start : start + count].T.contiguous()
                for first in range(0, count, 64):
                    here = torch.arange(first, min(first + 64, count), device=combined.device)
                    best = (shifted[longest - 1 - here, :, :count] + own).max(2).indices
                    winners.append(best + start)
                    distances.append(best + (longest - 1 - here[:, None]))
                start += count
        return combined.gather(0, torch.cat(winners)) + by_distance.gather(0, torch.cat(distances))

    def loss(self, examples: Sequence[Example], chance: random.Random) -> Tensor:
        offsets = offsets_of(len(example.words) for example in examples)
        encoded, gold = self.encode([example.words for example in examples]), self.gold_tags(examples)
        # As in the paper, the parser learns on a tagger's tags; a share of true ones stands for given tags.
        given = gold.masked_fill(torch.rand(len(gold), device=gold.device) < 0.5, NO_TAG)
        reading = self.read(encoded, offsets, given)
        passes = [
            (at, ChunkHistory(len(each.words)), self.gold_chunks(each)) for at, each in enumerate(examples)
        ]
        loss = self.tag_loss(self.tag_scores(encoded, offsets), gold) + self.level_loss(reading, passes)
        return loss + 0.5 * self.function_tagger.loss(reading.summary, examples, offsets)
