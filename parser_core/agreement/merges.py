"""A merge conflict in a bracket file, as two annotations to adjudicate."""

from dataclasses import replace

from parser_core.agreement.comparison import Comparison, Disagreement, differs
from parser_core.agreement.proceedings import Proceedings
from parser_core.agreement.sentence_pairs import align
from parser_core.basics.errors import InputError
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.conflicts import Conflict
from parser_core.formats.brackets.scanner import scan


def conflict_at(document: StoredDocument, index: int) -> Conflict | None:
    damage = document[index].damage if document.is_damaged(index) else None
    return damage.conflict if damage else None


def _cut(side: str) -> tuple[list[str], list[str]]:
    """The side's trees, and the lines of comment between them."""
    data, trees, between, position = side.encode(errors="surrogateescape"), [], b"", 0
    for start, end, sound in scan(data):
        if not sound:
            raise InputError("A side of this conflict is damaged itself. Mend it under Bracket text.")
        trees.append(data[start:end].decode(errors="surrogateescape"))
        between, position = between + data[position:start] + b"\n", end
    lines = (between + data[position:]).decode(errors="surrogateescape").splitlines()
    return trees, [line.strip() for line in lines if line.strip()]


class Merge:
    """Where only one side's tree has state waiting for it, that side changed the sentence, and is taken."""

    def __init__(self, document: StoredDocument, conflict: Conflict) -> None:
        self._ledger = document.ledger
        (ours, our_comments), (theirs, their_comments) = _cut(conflict.ours), _cut(conflict.theirs)
        self._comments = list(dict.fromkeys(our_comments + their_comments))
        self._pairs: list[Disagreement] = []
        for pair in align(ours, theirs):
            texts = (
                "" if pair.first is None else ours[pair.first],
                "" if pair.second is None else theirs[pair.second],
            )
            self._pairs.append(Disagreement(pair, texts, "", len(self._pairs)))
        disagreements = [each for each in self._pairs if differs(Comparison(), each.pair, *each.texts)]
        path = document.suggested_path
        self.proceedings = Proceedings(path, path, disagreements)
        for each in disagreements:
            case, known = self.proceedings.case_of(each), [*map(self._ledger.has_state_for, each.texts)]
            if all(case.trees) and sum(known) == 1 and not case.choices and case.edited is None:
                case.choices = dict.fromkeys(range(case.count), known.index(True))

    def _outcome(self, disagreement: Disagreement) -> list[Sentence]:
        """A tree that is one side's has that side's state. Nobody has accepted any other."""
        case = self.proceedings.case_of(disagreement)
        sides = set(case.choices.values())
        if case.edited is None and len(sides) == 1:
            return [self._ledger.waiting_for(text) for text in [disagreement.texts[sides.pop()]] if text]
        comment = self._ledger.comment_on(*filter(None, case.trees))
        return [
            replace(
                each,
                status=Status.IN_PROGRESS if each.status is Status.UNTOUCHED else each.status,
                comment=each.comment or comment,
            )
            for each in case.sentences()
        ]

    def sentences(self) -> list[Sentence]:
        """What takes the conflict's place. Comment lines within it become the first sentence's comment."""
        sentences = []
        for each in self._pairs:
            if each in self.proceedings.disagreements:
                sentences += self._outcome(each)
            else:
                sentences.append(self._ledger.waiting_for(max(each.texts, key=self._ledger.has_state_for)))
        if sentences and self._comments:
            sentences[0] = replace(
                sentences[0], comment=" ".join([sentences[0].comment, *self._comments]).strip()
            )
        return sentences
