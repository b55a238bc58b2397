"""Finding each sentence's state again after a merge or another program has changed the treebank."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cache, partial
from itertools import pairwise

from parser_core.corpus.original import OriginalTrees
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.record import SentenceState, State, Unplaced, stored_fixes, words_key
from parser_core.trees.fixes import CompletionFix, Fix, as_in, holds
from parser_core.trees.tree import Tree

CHANGED_ELSEWHERE = "Another program changed this tree."
_SIMILAR = 0.75
_START, _END = -1, -2

# Most words of a tree, without building it. Whatever starts as an empty element does is left out.
_PLAIN_WORD = re.compile(r" (?<!\(ID )(?<!\(CODE )([^\s()*0][^\s()]*+)\)")

Neighbours = tuple[int, int]


@dataclass
class Placement:
    """A state by position in the treebank as it is now. A sentence that it does not know has the id ""."""

    ids: list[str]
    annotations: dict[int, SentenceState]
    unplaced: list[Unplaced]
    outdated: set[int] = field(default_factory=set)  # where the state was saved with another tree


def _neighbours(anchors: dict[int, int], count: int) -> list[Neighbours]:
    """For each position, the names of the nearest anchors before and after it."""
    before, after = [_START] * count, [_END] * count
    for at in range(1, count):
        before[at] = anchors.get(at - 1, before[at - 1])
        after[-1 - at] = anchors.get(count - at, after[-at])
    return list(zip(before, after, strict=True))


def _surroundings(pairs: dict[int, int], old: int, new: int) -> tuple[list[Neighbours], list[Neighbours]]:
    return _neighbours(pairs, old), _neighbours({at: at for at in pairs.values()}, new)


def match_trees(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Old position to new, in linear time. Trees that occur once are anchors, which tell duplicates apart."""
    if old == new:
        return {at: at for at in range(len(old))}
    old_counts, new_counts = Counter(old), Counter(new)
    place = {tree: at for at, tree in enumerate(new)}
    pairs = {at: place[tree] for at, tree in enumerate(old) if old_counts[tree] == new_counts[tree] == 1}
    old_around, new_around = _surroundings(pairs, len(old), len(new))
    # Where the trees between two anchors have only been edited, the copies among them keep their places.
    for (start, first), (stop, last) in pairwise([(-1, -1), *pairs.items(), (len(old), len(new))]):
        places = [
            (was, was - start + first) for was in range(start + 1, stop) if stop - start == last - first
        ]
        if all(old[was] == new[now] or new[now] not in old_counts for was, now in places):
            pairs.update((was, now) for was, now in places if old[was] == new[now])
    contexts: list[Callable[[Neighbours], object]] = [
        lambda around: around,
        lambda around: frozenset(max(anchor, _START) for anchor in around),  # in reverse order
        lambda around: around[0] if around[0] != _START else object(),
        lambda around: around[1] if around[1] != _END else object(),
        lambda around: None,
    ]
    for context in contexts:
        taken = set(pairs.values())
        free: dict[object, deque[int]] = defaultdict(deque)
        for at, tree in enumerate(new):
            if at not in taken and tree in old_counts:
                free[tree, context(new_around[at])].append(at)
        wanted: dict[object, list[int]] = defaultdict(list)
        for at, tree in enumerate(old):
            if at not in pairs and tree in new_counts:
                wanted[tree, context(old_around[at])].append(at)
        for key, positions in wanted.items():
            # With no context left, pair copies only if none has come or gone.
            if context is not contexts[-1] or len(positions) == len(free[key]):
                pairs.update(zip(positions, free[key], strict=False))
    return pairs


def _as_pinned(fix: Fix, tree: Tree) -> bool:
    return not isinstance(fix, CompletionFix) or as_in(tree, fix) == fix


def _after_outside_edit(annotation: SentenceState, sentence: Sentence) -> SentenceState:
    """Nobody has accepted the new tree, and a fix that it contradicts has been overruled."""
    fixes = []
    if sentence.tree is not None and len(annotation.words.split()) == len(words_key(sentence).split()):
        chains, tags = sentence.tree.chains(), sentence.tree.tags
        stored = annotation.fixes_for(len(sentence.words))
        fixes = [fix for fix in stored if holds(fix, chains, tags) and _as_pinned(fix, sentence.tree)]
    return SentenceState(
        Status.IN_PROGRESS if annotation.status is Status.ACCEPTED else annotation.status,
        fixes=stored_fixes(fixes),
        comment=annotation.comment,
        notice=f"{annotation.notice.removesuffix(CHANGED_ELSEWHERE).strip()} {CHANGED_ELSEWHERE}".strip(),
        words=words_key(sentence),
    )


def _similar(first: str, second: str) -> bool:
    return SequenceMatcher(None, first.split()[:200], second.split()[:200]).ratio() >= _SIMILAR


class _Placer:
    def __init__(self, state: State, original: OriginalTrees, sentence: Callable[[int], Sentence]) -> None:
        self.state, self.original, self.sentence = state, original, sentence
        self.pairs = match_trees(state.fingerprints, original.fingerprints)
        self.free = sorted(set(range(len(original))).difference(self.pairs.values()))
        self.found = Placement([""] * len(original), {}, [])
        self.lost: dict[int, SentenceState] = {}
        self.waiting = list(state.unplaced)
        self.words = cache(lambda at: words_key(sentence(at)))

    def put(self, at: int, annotation: SentenceState, name: str, same_tree: bool) -> None:
        if not same_tree:
            annotation = _after_outside_edit(annotation, self.sentence(at))
            self.found.outdated.add(at)
        self.found.annotations[at], self.found.ids[at] = annotation, name

    def by_tree(self) -> None:
        for old, new in self.pairs.items():
            self.found.ids[new] = self.state.ids[old]
        for old, annotation in self.state.annotations.items():
            if old in self.pairs:
                self.found.annotations[self.pairs[old]] = annotation
            else:
                self.lost[old] = annotation

    def has_words(self, at: int, words: str) -> bool:
        plain = [word for word in words.split() if word[0] not in "*0"]
        return _PLAIN_WORD.findall(self.original.text(at)) == plain or self.words(at) == words

    def spells(self, at: int, annotation: SentenceState) -> bool:
        """Whether the words are in the tree's text, where an older Espalier may have read other words."""
        text = self.original.text(at)
        return all(word in text for word in annotation.words.split() if word.isascii())

    def by_number(self) -> None:
        """Where a number and the words disagree, the words are right."""
        placed, adrift = self.found.annotations, []
        for old, annotation in self.state.numbered:
            new = self.pairs.get(old)
            if new is not None and new not in placed and self.has_words(new, annotation.words):
                placed[new] = annotation
            elif new is None and old not in self.lost and 0 <= old < len(self.state.fingerprints):
                self.lost[old] = annotation
            else:
                adrift.append((old, annotation))
        with_words: dict[str, list[int]] = defaultdict(list)
        for at in range(len(self.original)) if adrift else ():
            with_words[self.words(at)].append(at)
        known = set(self.pairs.values())
        for old, annotation in adrift:
            if candidates := [(abs(at - old), at) for at in with_words[annotation.words] if at not in placed]:
                at = min(candidates)[1]
                self.put(at, annotation, "", at in known)
            elif (
                (new := self.pairs.get(old)) is not None
                and new not in placed
                and self.spells(new, annotation)
            ):
                placed[new] = annotation
            else:
                self.waiting.append(Unplaced("", "", annotation, max(old, 0)))

    def untaken(self) -> list[int]:
        return [at for at in self.free if at not in self.found.annotations]

    def take_back(self, same_tree: bool) -> None:
        """State that has been waiting goes to a new sentence with its tree, or else with its words."""
        returned: dict[str, deque[int]] = defaultdict(deque)
        for at in self.untaken() if self.waiting else ():
            returned[self.original.fingerprints[at] if same_tree else self.words(at)].append(at)
        waiting, self.waiting = self.waiting, []
        for entry in waiting:
            key = entry.fingerprint if same_tree else entry.annotation.words
            if key and returned[key]:
                self.put(returned[key].popleft(), entry.annotation, entry.id, same_tree)
            else:
                self.waiting.append(entry)

    def by_words(self, old_around: list[Neighbours], new_around: list[Neighbours]) -> None:
        lost, words = self.lost, self.words

        def settle(old_key: Callable[[int], object], new_key: Callable[[int], object]) -> None:
            free: dict[object, list[int]] = defaultdict(list)
            wanted: dict[object, list[int]] = defaultdict(list)
            for at in self.untaken() if lost else ():
                free[new_key(at)].append(at)
            for at in lost:
                wanted[old_key(at)].append(at)
            for key, positions in wanted.items():
                if len(positions) == len(free[key]):
                    for old, new in zip(positions, free[key], strict=True):
                        if lost[old].words == words(new) or _similar(lost[old].words, words(new)):
                            self.put(new, lost.pop(old), self.state.ids[old], same_tree=False)

        settle(lambda at: (lost[at].words, old_around[at]), lambda at: (words(at), new_around[at]))
        settle(lambda at: (lost[at].words, at), lambda at: (words(at), at))
        settle(lambda at: lost[at].words or object(), words)
        settle(old_around.__getitem__, new_around.__getitem__)

    def place(self) -> Placement:
        state, count = self.state, len(self.original)
        self.by_tree()
        self.by_number()
        if not (self.lost or self.waiting):
            return self.found
        self.take_back(same_tree=True)
        old_around, new_around = _surroundings(self.pairs, len(state.fingerprints), count)
        self.by_words(old_around, new_around)
        self.take_back(same_tree=False)
        lost = [Unplaced(state.ids[at], state.fingerprints[at], note, at) for at, note in self.lost.items()]
        for entry in sorted(self.waiting + lost, key=lambda entry: entry.before):
            old = entry.before
            following = self.pairs.get(old, old_around[old][1]) if old < len(old_around) else _END
            self.found.unplaced.append(entry._replace(before=count if following == _END else following))
        return self.found


def place_state(state: State, original: OriginalTrees, sentence: Callable[[int], Sentence]) -> Placement:
    """A sentence is found by its tree, else by its words, else by its place and most of its words."""
    if state.fingerprints == original.fingerprints and not state.numbered:
        return Placement(state.ids, state.annotations, state.unplaced)
    found = _Placer(state, original, sentence).place()
    for at, annotation in found.annotations.items() if state.numbered else ():
        found.annotations[at] = annotation.from_version_1(partial(sentence, at))
    return found
