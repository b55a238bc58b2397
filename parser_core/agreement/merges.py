"""A merge conflict in a bracket file, as two versions to adjudicate."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import reduce

from parser_core.agreement.comparison import Comparison, Disagreement, differs
from parser_core.agreement.proceedings import Proceedings
from parser_core.agreement.sentence_pairs import align
from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path
from parser_core.basics.fingerprints import text_fingerprint
from parser_core.corpus.comments import Comment, joined
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.file import first_tree
from parser_core.corpus.state.merging import combined
from parser_core.corpus.state.placing import after_outside_edit
from parser_core.corpus.state.record import BLANK, Gone, SentenceState, words_key
from parser_core.corpus.storage.git import merge_base
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.conflicts import Conflict, versions_in
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.scanner import scan


def conflict_at(document: StoredDocument, index: int) -> Conflict | None:
    damage = document[index].damage if document.is_damaged(index) else None
    return damage.conflict if damage else None


def _cut(side: str, strict: bool = True) -> tuple[list[str], list[str]]:
    """The side's trees, and the lines of comment between them. Of a conflict within it, both sides count."""
    trees: list[str] = []
    between = b""
    for version in versions_in(side):
        data, earlier, position = version.encode(errors="surrogateescape"), set(trees), 0
        for start, end, sound in scan(data):
            if strict and not sound:
                raise InputError("A side of this conflict is damaged itself. Mend it under Bracket text.")
            if (text := data[start:end].decode(errors="surrogateescape")) not in earlier:
                trees.append(text)
            between, position = between + data[position:start] + b"\n", end
        between += data[position:]
    lines = between.decode(errors="surrogateescape").splitlines()
    return trees, [line.strip() for line in lines if line.strip()]


def _base(document: StoredDocument, conflict: Conflict) -> Counter[str] | None:
    """The fingerprints of the trees that both sides began from, if the markers or git can say."""
    text = conflict.base
    if text is None and document.path and (data := merge_base(real_path(document.path))):
        text = document.encoding.decode(document.encoding.to_content(data))
    return None if text is None else Counter(map(text_fingerprint, _cut(text, strict=False)[0]))


def _changed_side(trees: list[str], records: list[Gone], base: Collection[str] | None) -> int | None:
    """Which side alone has changed or added the sentence. Where that is not certain, a person must say."""
    if not all(trees):
        return trees.index(max(trees)) if base is not None and max(trees) not in base else None
    # A sentence's id names its first tree. That the state file knows a tree proves nothing: a text editor may
    # have made the other.
    former = base if base is not None else [first_tree(each.id) for each in records]
    old = [tree in former for tree in trees]
    return old.index(False) if sum(old) == 1 else None


def _states(trees: list[str], records: list[Gone]) -> tuple[SentenceState, SentenceState]:
    """To show beside each side's tree. What was recorded of neither tree goes with the first."""
    theirs = [gone.state for gone in records if gone.fingerprint == trees[1] or not trees[0]]
    ours = [gone.state for gone in records if gone.state not in theirs]
    return reduce(combined, ours, BLANK), reduce(combined, theirs, BLANK)


def _with_state(sentence: Sentence, text: str, records: list[Gone]) -> Sentence:
    states = (
        gone.state if gone.fingerprint == text_fingerprint(text) else after_outside_edit(gone.state, sentence)
        for gone in records
    )
    return reduce(combined, states, BLANK).apply(sentence)


class Merge:
    """A sentence that only one side has changed is settled for that side at the start."""

    def __init__(self, document: StoredDocument, index: int) -> None:
        conflict = conflict_at(document, index)
        assert conflict is not None
        (ours, our_lines), (theirs, their_lines) = _cut(conflict.ours), _cut(conflict.theirs)
        self._lines = list(dict.fromkeys(our_lines + their_lines))
        self._pairs: list[Disagreement] = []
        base, path = _base(document, conflict), document.suggested_path
        for pair in align(ours, theirs, {text for text in ours if base and base[text_fingerprint(text)] > 1}):
            first, second = (
                "" if at is None else side[at] for side, at in zip((ours, theirs), pair, strict=True)
            )
            self._pairs.append(Disagreement(pair, (first, second), "", len(self._pairs)))
        trees = [[text and text_fingerprint(text) for text in each.texts] for each in self._pairs]
        words = [[words_key(Sentence(tree=tree)) for tree in each.trees if tree] for each in self._pairs]
        self._records = document.records_waiting(index, list(zip(trees, words, strict=True)))
        self._pairs = [
            each._replace(states=_states(trees[at], self._records[at])) for at, each in enumerate(self._pairs)
        ]
        self._changed = [_changed_side(*each, base) for each in zip(trees, self._records, strict=True)]
        disagreements = [each for each in self._pairs if differs(Comparison(), each.pair, *each.texts)]
        self.proceedings = Proceedings(path, path, disagreements)
        for each in disagreements:
            case, side = self.proceedings.case_of(each), self._changed[each.number]
            if side is not None and not case.choices and case.edited is None:
                case.choices = dict.fromkeys(range(case.count), side)

    def _outcome(self, pair: Disagreement) -> list[Sentence]:
        """A tree that is one side's has that side's state. Nobody has accepted any other."""
        records, side = self._records[pair.number], self._changed[pair.number] or 0
        if pair in self.proceedings.disagreements:
            case = self.proceedings.case_of(pair)
            if case.edited is not None or len(sides := set(case.choices.values())) != 1:
                both = reduce(combined, (gone.state for gone in records), BLANK)
                return [
                    replace(
                        each,
                        status=Status.IN_PROGRESS if each.status is Status.UNTOUCHED else each.status,
                        comments=each.comments if at else joined(both.comments, each.comments),
                        annotator=both.annotator,
                    )
                    for at, each in enumerate(case.sentences())
                ]
            side = sides.pop()
        text = pair.texts[side]
        return [_with_state(Sentence(tree=parse_tree(text)), text, records)] if text else []

    def sentences(self) -> list[Sentence]:
        """What takes the conflict's place. Comment lines within it become a comment on the first sentence."""
        sentences = [sentence for pair in self._pairs for sentence in self._outcome(pair)]
        if sentences and self._lines:
            comment = Comment.new(" ".join(self._lines))
            sentences[0] = replace(sentences[0], comments=(*sentences[0].comments, comment))
        return sentences
