"""What accepted trees say about a new sentence: its words' tags, its phrases' structure, or its whole tree.

Adding a tree only indexes it. No model is run then, so the order of trees is all that has to be kept.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from parser_core.edits.fixing import function_tags
from parser_core.parsing.word_forms import plain_form, without_lemmas
from parser_core.trees.fixes import Fix, RequireFunctionTags, contains, empty_pins, holds
from parser_core.trees.labels import category, without_indices
from parser_core.trees.tree import Chain, Leaf, Span, Tree, categories_of

TagRanking = Sequence[tuple[str, float]]  # a word's tags with their chances, likeliest first
_Rank = Callable[[int], TagRanking]  # a model's opinion on a word of this sentence
_Consult = Callable[[list[str]], list[TagRanking]]  # and on each word of another
Brackets = dict[Span, Chain]  # with function tags

_LONGEST_PHRASE = 12
_RECENT = 5  # uses of a word or phrase that are heeded
_FADING, _FADED = 100, 0.4  # Over about so many trees, a precedent's weight falls to this share.
# In log-odds, fitted on masc-wide/dev: for a tag's share of a context's uses, and for a correction.
_CONTEXT_WEIGHT = _CORRECTION_WEIGHT = 2.0
_LEAST_CONSULTED = 0.25  # of a word's uses. A rarer tag is not worth reading its sentence again for.
_LEAST_CHANCE = 1e-7
_SURE = 0.9


class _Precedent:
    def __init__(self, tree: Tree, number: int) -> None:
        self.number = number  # in the order of accepting
        self.tree, self.forms = tree, without_lemmas(tree.words)
        self.tags = [without_indices(tag) for tag in tree.tags]
        self.brackets = {
            span: tuple(map(without_indices, chain))
            for span, chain in tree.chains(whole_labels=True).items()
            if all(chain)
        }
        # A model's own tag for each word, and its lead in log-odds.
        self.opinions: list[tuple[str, float]] = []

    def inside(self, span: Span, start: int) -> Brackets:
        """The brackets within a span, moved to another start."""
        shift, inner = start - span[0], [it for it in self.brackets if it != span and contains(span, it)]
        return {(first + shift, end + shift): self.brackets[first, end] for first, end in inner}

    @cached_property
    def annotation(self) -> list[Fix]:
        """Its function tags and empty elements, as pins."""
        tagged = [RequireFunctionTags(*each) for each in function_tags(self.tree).items() if each[0].category]
        return [*tagged, *empty_pins(self.tree, range(len(self.forms) + 1))]


class _Use(NamedTuple):
    precedent: _Precedent
    span: Span

    @property
    def tag(self) -> str:
        return self.precedent.tags[self.span[0]]


def _folded(forms: Sequence[str]) -> list[str]:
    return [plain_form(form).lower() for form in forms]


def _contexts(folded: Sequence[str], at: int) -> list[Hashable]:
    """The word alone, with the one before it, and with the one after."""
    before, after = folded[at - 1] if at else "", folded[at + 1] if at + 1 < len(folded) else ""
    return [folded[at], ("after", before, folded[at]), ("before", after, folded[at])]


def _phrase(folded: Sequence[str], span: Span, chain: Chain) -> Hashable:
    return category(chain[-1]), tuple(folded[span[0] : span[1]])


class Precedents:
    def __init__(self) -> None:
        self._accepted: list[_Precedent] = []
        self._uses: dict[Hashable, list[_Use]] = defaultdict(list)  # oldest first

    def __len__(self) -> int:
        return len(self._accepted)

    @property
    def _latest(self) -> int:
        return self._accepted[-1].number if self._accepted else 0

    def trees(self) -> list[Tree]:
        return [precedent.tree for precedent in self._accepted]

    def add(self, tree: Tree) -> None:
        precedent = _Precedent(tree, self._latest + 1)
        if precedent.brackets:
            self._accepted.append(precedent)
            for key, span in _keys(precedent):
                self._uses[key].append(_Use(precedent, span))

    def remove(self, tree: Tree) -> None:
        """Takes back the last `add` of this tree, if there was one."""
        twins = self._uses.get((None, tuple(without_lemmas(tree.words))), [])
        if gone := next((use.precedent for use in reversed(twins) if use.precedent.tree == tree), None):
            self._accepted.remove(gone)
            for key in {key for key, _ in _keys(gone)}:
                self._uses[key] = [use for use in self._uses[key] if use.precedent is not gone]

    def recall(self, words: Sequence[str]) -> Recall:
        return Recall(self._uses, without_lemmas(words), self._latest)


def _keys(precedent: _Precedent) -> Iterator[tuple[Hashable, Span]]:
    folded = _folded(precedent.forms)
    yield (None, tuple(precedent.forms)), (0, len(folded))
    for at in (at for at, tag in enumerate(precedent.tags) if tag):
        yield from ((context, (at, at + 1)) for context in _contexts(folded, at))
    for span, chain in precedent.brackets.items():
        if 1 < span[1] - span[0] <= _LONGEST_PHRASE:
            yield _phrase(folded, span, chain), span


class Recall:
    """The precedents for one sentence. A fix always outweighs them."""

    def __init__(self, uses: Mapping[Hashable, list[_Use]], forms: Sequence[str], latest: int) -> None:
        self._latest = latest
        self._uses, self._forms, self._folded = uses, forms, _folded(forms)
        twins = uses.get((None, tuple(forms)))
        self._twin = twins[-1].precedent if twins else None

    def _recent(self, key: Hashable) -> list[_Use]:
        return self._uses.get(key, [])[-_RECENT:]

    def _weight(self, use: _Use) -> float:
        """Sentences close by are more likely to use a word in the same way."""
        return _FADED + (1 - _FADED) * math.exp((use.precedent.number - self._latest) / _FADING)

    def tags(self, rank: _Rank, consult: _Consult | None) -> list[str | None]:
        """The tags that precedents decide."""
        if self._twin:
            return [tag or None for tag in self._twin.tags]
        tags = [self._tag(at, rank, consult) for at in range(len(self._forms))]
        return [
            tag if tag and Leaf(tag, it).is_word else None for tag, it in zip(tags, self._forms, strict=True)
        ]

    def _tag(self, at: int, rank: _Rank, consult: _Consult | None) -> str | None:
        contexts = [self._recent(context) for context in _contexts(self._folded, at)]
        if not contexts[0] or not (ranking := rank(at)):
            return None
        (own, chance), uses = ranking[0], contexts[0]
        scores = defaultdict(lambda: _log(0), {tag: _log(share) for tag, share in ranking})
        for context in contexts:
            for use in context:
                scores[use.tag] += self._weight(use) * _CONTEXT_WEIGHT / (len(context) + 1)
        for tag, count in Counter(use.tag for use in uses).items():
            if consult and tag != own and count >= _LEAST_CONSULTED * len(uses):
                # Where the model made the same choice before and was corrected, it is as wrong again.
                last = next(use for use in reversed(uses) if use.tag == tag)
                then, lead = _opinion(last, consult)
                scores[tag] += (
                    (then == own) * (self._weight(last) * _CORRECTION_WEIGHT + lead) * count / len(uses)
                )
        best = max(scores, key=scores.__getitem__)
        is_settled = chance < _SURE <= math.exp(scores[best]) / sum(map(math.exp, scores.values()))
        return best if best != own or is_settled else None

    def brackets(
        self, decoded: Brackets, fixes: Sequence[Fix], tags: Sequence[str], settled: Mapping[Span, Chain]
    ) -> Brackets:
        """The decoded brackets, with known phrases built as they were accepted. `settled` ones are left alone."""

        def is_allowed(brackets: Brackets) -> bool:
            chains = categories_of(brackets)
            return all(holds(fix, chains, tags) for fix in fixes)

        if self._twin and not settled and is_allowed(self._twin.brackets):
            return self._twin.brackets
        for span in sorted(decoded.keys() - settled.keys(), key=lambda span: span[1] - span[0]):
            uses = self._recent(_phrase(self._folded, span, decoded[span])) if span in decoded else []
            known = [use.precedent.inside(use.span, span[0]) for use in uses]
            inside = {it: chain for it, chain in decoded.items() if it != span and contains(span, it)}
            differs = known and categories_of(inside) not in map(categories_of, known)
            if differs and settled.keys().isdisjoint(inside):
                rebuilt = {it: chain for it, chain in decoded.items() if it not in inside} | known[-1]
                decoded = rebuilt if is_allowed(rebuilt) else decoded
        return decoded

    def is_twin(self, tree: Tree) -> bool:
        """Whether the tree has the brackets that were last accepted for these very words."""
        return self._twin is not None and tree.chains() == categories_of(self._twin.brackets)

    def annotation(self, tree: Tree) -> list[Fix]:
        """Pins that complete the tree as its twin was."""
        return self._twin.annotation if self._twin and self.is_twin(tree) else []


def _log(chance: float) -> float:
    return math.log(max(chance, _LEAST_CHANCE))


def _opinion(use: _Use, consult: _Consult) -> tuple[str, float]:
    precedent = use.precedent
    if not precedent.opinions:
        precedent.opinions = [
            (ranking[0][0], _log(ranking[0][1]) - _log(dict(ranking).get(tag, 0)))
            for ranking, tag in zip(consult(precedent.tree.words), precedent.tags, strict=True)
        ]
    return precedent.opinions[use.span[0]]
