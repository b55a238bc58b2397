"""Finding each sentence's state again after another program has changed the treebank."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state import Annotation, State, Unplaced, words_key
from parser_core.trees.fixes import fix_to_json, holds

CHANGED_ELSEWHERE = "Another program changed this tree."
_SIMILAR = 0.75
_START, _END = -1, -2

Neighbours = tuple[int, int]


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
    old_counts, new_counts = Counter(old), Counter(new)
    place = {tree: at for at, tree in enumerate(new)}
    pairs = {at: place[tree] for at, tree in enumerate(old) if old_counts[tree] == new_counts[tree] == 1}
    old_around, new_around = _surroundings(pairs, len(old), len(new))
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


def _after_outside_edit(annotation: Annotation, sentence: Sentence) -> Annotation:
    """Nobody has accepted the new tree, and a fix that it contradicts has been overruled."""
    fixes = []
    if sentence.tree is not None and len(annotation.words.split()) == len(words_key(sentence).split()):
        chains, tags = sentence.tree.chains(), sentence.tree.tags
        fixes = [fix for fix in annotation.fixes_for(len(sentence.words)) if holds(fix, chains, tags)]
    return Annotation(
        Status.IN_PROGRESS if annotation.status is Status.ACCEPTED else annotation.status,
        fixes=tuple(tuple(fix_to_json(fix)) for fix in fixes),
        comment=annotation.comment,
        notice=f"{annotation.notice.removesuffix(CHANGED_ELSEWHERE).strip()} {CHANGED_ELSEWHERE}".strip(),
        words=words_key(sentence),
    )


def _similar(first: str, second: str) -> bool:
    return SequenceMatcher(None, first.split()[:200], second.split()[:200]).ratio() >= _SIMILAR


def place_state(
    state: State, fingerprints: Sequence[str], sentence_at: Callable[[int], Sentence]
) -> tuple[dict[int, Annotation], list[Unplaced]]:
    """Annotations by position in the changed treebank, and those that have no sentence there.

    A sentence is found by its tree, else by its words, else by its place and most of its words.
    """
    pairs = match_trees(state.fingerprints, fingerprints)
    placed = {pairs[at]: annotation for at, annotation in state.annotations.items() if at in pairs}
    taken = set(pairs.values())
    lost = {at: annotation for at, annotation in state.annotations.items() if at not in pairs}

    returned: dict[str, deque[int]] = defaultdict(deque)
    for at, tree in enumerate(fingerprints):
        if at not in taken:
            returned[tree].append(at)
    unplaced = []
    for entry in state.unplaced:
        if returned[entry.fingerprint]:
            at = returned[entry.fingerprint].popleft()
            placed[at] = entry.annotation
            taken.add(at)
        else:
            unplaced.append(entry)
    if not lost:
        return placed, unplaced

    old_around, new_around = _surroundings(pairs, len(state.fingerprints), len(fingerprints))
    words = {at: words_key(sentence_at(at)) for at in range(len(fingerprints)) if at not in taken}

    def settle(old_key: Callable[[int], object], new_key: Callable[[int], object]) -> None:
        free: dict[object, list[int]] = defaultdict(list)
        wanted: dict[object, list[int]] = defaultdict(list)
        for at in words:
            free[new_key(at)].append(at)
        for at in lost:
            wanted[old_key(at)].append(at)
        for key, positions in wanted.items():
            if len(positions) == len(free[key]):
                for old, new in zip(positions, free[key], strict=True):
                    if lost[old].words == words[new] or _similar(lost[old].words, words[new]):
                        placed[new] = _after_outside_edit(lost.pop(old), sentence_at(new))
                        del words[new]

    settle(lambda at: (lost[at].words, old_around[at]), lambda at: (words[at], new_around[at]))
    settle(lambda at: (lost[at].words, at), lambda at: (words[at], at))
    settle(lambda at: lost[at].words or object(), lambda at: words[at])
    settle(old_around.__getitem__, new_around.__getitem__)
    return placed, unplaced + [Unplaced(state.fingerprints[at], note) for at, note in lost.items()]
