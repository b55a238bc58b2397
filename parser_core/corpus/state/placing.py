"""Finding each sentence's state again after a merge or another program has changed the treebank."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Container, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from parser_core.basics.fingerprints import digest_in, marks_in
from parser_core.corpus.comments import reworded
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.record import BLANK, FileState, Gone, SentenceState, stored_fixes, words_key
from parser_core.edits.fixing import in_step
from parser_core.trees.fixes import CompletionFix, Fix, holds
from parser_core.trees.tree import Tree

CHANGED_ELSEWHERE = "Another program changed this tree."
_SIMILAR = 0.75
_START, _END = -1, -2

Neighbours = tuple[int, int]


class Treebank(NamedTuple):
    """The file as it is now."""

    fingerprints: list[str]
    sentence: Callable[[int], Sentence]


def _neighbours(anchors: dict[int, int], count: int) -> list[Neighbours]:
    """For each position, the names of the nearest anchors before and after it."""
    before, after = [_START] * count, [_END] * count
    for at in range(1, count):
        before[at] = anchors.get(at - 1, before[at - 1])
        after[-1 - at] = anchors.get(count - at, after[-at])
    return list(zip(before, after, strict=True))


def _surroundings(pairs: dict[int, int], old: int, new: int) -> tuple[list[Neighbours], list[Neighbours]]:
    return _neighbours(pairs, old), _neighbours({at: at for at in pairs.values()}, new)


def match_trees(
    old: Sequence[str],
    new: Sequence[str],
    hints: Mapping[int, int] | None = None,
    doubtful: Container[int] = (),
) -> dict[int, int]:
    """Old position to new, in linear time. Trees that occur once are anchors, which tell duplicates apart.

    Among duplicates with the same neighbours, `hints` are followed, and the `doubtful` are left out first.
    """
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
        free: dict[object, list[int]] = defaultdict(list)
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
                pairs.update(_copies(positions, free[key], hints or {}, doubtful))
    return pairs


def _copies(
    old: list[int], new: list[int], hints: Mapping[int, int], doubtful: Container[int]
) -> dict[int, int]:
    if len(old) == len(new):
        return dict(zip(old, new, strict=True))
    free = dict.fromkeys(new)
    pairs = {at: hints[at] for at in old if hints.get(at) in free and not free.pop(hints[at])}
    left = sorted((at for at in old if at not in pairs), key=doubtful.__contains__)[: len(free)]
    return pairs | dict(zip(sorted(left), free, strict=False))


def _as_pinned(fix: Fix, tree: Tree) -> bool:
    return not isinstance(fix, CompletionFix) or in_step(tree, [fix]) == (fix,)


def after_outside_edit(state: SentenceState, sentence: Sentence) -> SentenceState:
    """Nobody has accepted the new tree, and a fix that it contradicts has been overruled."""
    if not state.holds_work:
        return BLANK
    words, fixes = words_key(sentence), []
    same_length = state.words == digest_in(words) or len(marks_in(state.words)) == len(marks_in(words))
    if sentence.tree is not None and same_length:
        chains, tags = sentence.tree.chains(), sentence.tree.tags
        stored = state.fixes_for(len(sentence.words))
        fixes = [fix for fix in stored if holds(fix, chains, tags) and _as_pinned(fix, sentence.tree)]
    elif sentence.tree is not None and state.comments and (old := marks_in(state.words)):
        state = state._replace(comments=reworded(state.comments, old, marks_in(words), sentence.tree))
    return state._replace(
        status=Status.IN_PROGRESS if state.status is Status.ACCEPTED else state.status,
        origin=BLANK.origin,
        fixes=stored_fixes(fixes),
        notice=f"{state.notice.removesuffix(CHANGED_ELSEWHERE).strip()} {CHANGED_ELSEWHERE}".strip(),
        reviewer="",
        words=words,
        offsets=state.offsets if same_length else "",
    )


def _similar(first: str, second: str) -> bool:
    marks = marks_in(first)[:200], marks_in(second)[:200]
    return first == second or (all(marks) and SequenceMatcher(None, *marks, False).ratio() >= _SIMILAR)


class _Placer:
    def __init__(
        self, file: FileState, treebank: Treebank, known: Mapping[str, int], shared: Container[str]
    ) -> None:
        self.file, self.treebank = file, treebank
        self.hints = {at: known[id] for at, id in enumerate(file.ids) if id in known}
        doubtful = {at for at, id in enumerate(file.ids) if id not in shared}
        # A tree that another side has edited is not one of its former twins.
        edited = {at for at, new in self.hints.items() if file.fingerprints[at] != treebank.fingerprints[new]}
        trees = ["" if at in edited else tree for at, tree in enumerate(file.fingerprints)]
        self.pairs = match_trees(trees, treebank.fingerprints, self.hints, doubtful)
        count, taken = len(treebank.fingerprints), set(self.pairs.values())
        self.free = dict.fromkeys(at for at in range(count) if at not in taken)
        self.found = FileState([""] * count, treebank.fingerprints, draft=file.draft)
        self.lost = {at: file.states.get(at, BLANK) for at in range(len(file.ids)) if at not in self.pairs}
        self.waiting = list(file.gone)
        self.words = cache(lambda at: words_key(treebank.sentence(at)))

    def put(self, at: int, state: SentenceState, id: str, same_tree: bool) -> None:
        if not same_tree:
            state = after_outside_edit(state, self.treebank.sentence(at))
        if state is not BLANK:
            self.found.states[at] = state
        self.found.ids[at] = id
        self.free.pop(at, None)

    def take_back(self, same_tree: bool) -> None:
        """State that has been waiting goes to a new sentence with its tree, or else with its words."""
        returned: dict[str, deque[int]] = defaultdict(deque)
        for at in self.free if self.waiting else ():
            returned[self.treebank.fingerprints[at] if same_tree else digest_in(self.words(at))].append(at)
        waiting, self.waiting = self.waiting, []
        for gone in waiting:
            key = gone.fingerprint if same_tree else digest_in(gone.state.words)
            if key and returned[key]:
                self.put(returned[key].popleft(), gone.state, gone.id, same_tree)
            else:
                self.waiting.append(gone)

    def by_words(self, old_around: list[Neighbours], new_around: list[Neighbours]) -> None:
        lost, words = self.lost, self.words

        def settle(old_key: Callable[[int], object], new_key: Callable[[int], object]) -> None:
            free: dict[object, list[int]] = defaultdict(list)
            wanted: dict[object, list[int]] = defaultdict(list)
            for at in lost:
                if lost[at].words:
                    wanted[old_key(at)].append(at)
            for at in self.free if wanted else ():
                free[new_key(at)].append(at)
            for key, positions in wanted.items():
                if len(positions) == len(free[key]):
                    for old, new in zip(positions, free[key], strict=True):
                        if _similar(lost[old].words, words(new)):
                            self.put(new, lost.pop(old), self.file.ids[old], same_tree=False)

        settle(lambda at: (lost[at].words, old_around[at]), lambda at: (words(at), new_around[at]))
        settle(lambda at: (lost[at].words, at), lambda at: (words(at), at))
        settle(lambda at: lost[at].words, words)
        settle(old_around.__getitem__, new_around.__getitem__)

    def place(self) -> FileState:
        file, count = self.file, len(self.treebank.fingerprints)
        for old, new in self.pairs.items():
            self.put(new, file.states.get(old, BLANK), file.ids[old], same_tree=True)
        for old, new in self.hints.items():
            if old in self.lost and new in self.free:
                same_tree = file.fingerprints[old] == self.treebank.fingerprints[new]
                self.put(new, self.lost.pop(old), file.ids[old], same_tree)
        self.take_back(same_tree=True)
        old_around, new_around = _surroundings(self.pairs, len(file.ids), count)
        self.by_words(old_around, new_around)
        self.take_back(same_tree=False)
        lost = [Gone(file.ids[at], file.fingerprints[at], state, at) for at, state in self.lost.items()]
        for gone in sorted(self.waiting + lost, key=lambda each: each.before):
            old = gone.before
            following = self.pairs.get(old, old_around[old][1]) if old < len(old_around) else _END
            self.found.gone.append(gone._replace(before=count if following == _END else following))
        return self.found


def place_state(
    file: FileState, treebank: Treebank, known: Mapping[str, int], shared: Container[str]
) -> FileState:
    """The state by position in the treebank as it is now.

    A sentence is found by its tree, else by its words, else by its place and most of its words. In a merge,
    `known` is where another side has each id, and `shared` are the ids that all sides have.
    """
    if file.fingerprints == treebank.fingerprints:
        return file
    return _Placer(file, treebank, known, shared).place()
