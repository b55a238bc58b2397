"""One state from the sides of a merge conflict in the state file."""

from collections import Counter
from collections.abc import Sequence
from functools import partial, reduce

from parser_core.corpus.comments import joined
from parser_core.corpus.sentence import Status
from parser_core.corpus.state.file import first_tree
from parser_core.corpus.state.placing import CHANGED_ELSEWHERE, Treebank, place_state
from parser_core.corpus.state.record import BLANK, FileState, SentenceState

CHANGED_ON_BOTH_SIDES = "The two sides of a merge gave this sentence different statuses."
# A flag asks for somebody's eye, so it outlasts an acceptance.
_PRECEDENCE = (Status.UNTOUCHED, Status.IN_PROGRESS, Status.ACCEPTED, Status.FLAGGED)


def _decided(state: SentenceState) -> SentenceState:
    return state._replace(comments=(), words="", offsets="")


def _is_outdated(state: SentenceState) -> bool:
    return state.notice.endswith(CHANGED_ELSEWHERE)


def _rank(state: SentenceState) -> tuple[int, bool, bool]:
    return (
        _PRECEDENCE.index(state.status),
        bool(state.reviewer or state.sent_back_by),
        not _is_outdated(state),
    )


def combined(ours: SentenceState, theirs: SentenceState, base: SentenceState = BLANK) -> SentenceState:
    """What two sides say of one tree. A side that still says what the `base` did gives way."""
    ours, theirs = sorted((ours, theirs), key=_is_outdated)
    if _decided(theirs) == _decided(base) != _decided(BLANK) or _decided(theirs) == _decided(ours):
        state = ours
    elif _decided(ours) == _decided(base) != _decided(BLANK):
        state = theirs
    else:
        lower, higher = sorted((theirs, ours), key=_rank)
        # The other program was the other side's Espalier, if that side knows the present tree.
        knows_tree = ours.holds_work and not _is_outdated(ours)
        notices = [ours.notice, theirs.notice.removesuffix(CHANGED_ELSEWHERE * knows_tree).strip()]
        notices += [CHANGED_ON_BOTH_SIDES] * (lower.status not in (Status.UNTOUCHED, higher.status))
        state = higher._replace(
            fixes=tuple(dict.fromkeys(lower.fixes + higher.fixes)),
            notice=reduce(lambda shown, more: shown if more in shown else f"{shown} {more}".strip(), notices),
            annotator=higher.annotator or lower.annotator,
        )
    return state._replace(
        comments=joined(ours.comments, theirs.comments, base.comments),
        words=ours.words or theirs.words,
        offsets=ours.offsets or theirs.offsets,
    )


def _merged(base: FileState | None, ours: FileState, theirs: FileState) -> FileState:
    states = {}
    for at in ours.states.keys() | theirs.states.keys():
        # A side that has no record of the sentence has not taken anything back.
        former = base.states.get(at, BLANK) if base and ours.ids[at] and theirs.ids[at] else BLANK
        states[at] = combined(ours.states.get(at, BLANK), theirs.states.get(at, BLANK), former)
    ids = [own or other for own, other in zip(ours.ids, theirs.ids, strict=True)]
    gone = {(each.id, each.fingerprint): each for each in ours.gone}
    for each in theirs.gone:
        if (own := gone.setdefault((each.id, each.fingerprint), each)) is not each:
            gone[each.id, each.fingerprint] = own._replace(state=combined(own.state, each.state))
    return FileState(ids, ours.fingerprints, states, list(gone.values()), ours.draft or theirs.draft)


def placed(sides: Sequence[FileState], treebank: Treebank, base: FileState | None = None) -> FileState:
    """Every side's state on the treebank's sentences. `base` is what they both began from, if that is known."""
    if len(sides) == 1:
        return place_state(sides[0], treebank, {}, ())
    shared = set.intersection(*(set(side.ids) for side in sides))
    counts = Counter(treebank.fingerprints)
    unique = {tree: at for at, tree in enumerate(treebank.fingerprints) if counts[tree] == 1}
    edits = ((id, tree) for side in sides for id, tree in zip(side.ids, side.fingerprints, strict=True))
    known = {id: unique[tree] for id, tree in edits if tree in unique and tree != first_tree(id)}
    # The side that has the treebank's own trees says where each id is, and so tells identical trees apart.
    for side in sorted(sides, key=lambda side: side.fingerprints != treebank.fingerprints):
        ids = place_state(side, treebank, known, shared).ids
        known = {id: at for at, id in enumerate(ids) if id} | known
    place = partial(place_state, treebank=treebank, known=known, shared=shared)
    return reduce(partial(_merged, base and place(base)), map(place, sides))
