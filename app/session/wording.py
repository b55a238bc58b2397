"""Phrases that several parts of the window share."""

from parser_core.corpus.comments import Comment, open_text
from parser_core.corpus.sentence import Sentence
from parser_core.edits.losses import name_place
from parser_core.trees.fixes import Fix, Forbid, RequireEmpty, RequireFunctionTags, RequireTag
from parser_core.trees.wordless import name_wordless

NOTHING_OPEN = "Open a file or paste some text first."
NOT_OPENED = "This could not be opened."
OTHER_SCHEME = "This model was trained on another scheme. Choose or train one in the Model menu."


def count_of(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def will_change(count: int, total: int, one: str, many: str = "") -> str:
    return f"{count:,} of {count_of(total, one, many)} will change, as one undo step."


def percent(probability: float | None) -> str:
    """Rounded down, so that what is only likely never reads as certain."""
    return "" if probability is None else f"{int(100 * probability)}%" if probability >= 0.01 else "<1%"


def subject_of(comment: Comment, sentence: Sentence) -> str:
    """What a thread's first comment is on."""
    if (bracket := comment.bracket) is None:
        return "The sentence"
    subject = f"{bracket.category} {name_place(sentence.words, bracket[:2])}"
    return subject + ", no longer a bracket" * (comment.address_in(sentence.tree) is None)


def comment_line(sentence: Sentence) -> str:
    """Its open comments, signed, on one line."""
    text = " ".join(open_text(sentence.comments, signed=True).split())
    return text and f"✎ {text}"


def name_fix(fix: Fix) -> str:
    if isinstance(fix, RequireTag):
        return f"Tag {fix.tag}"
    if isinstance(fix, RequireEmpty):
        return " ".join(name_wordless(subtree.shape) for subtree in fix.subtrees) or "No empty element"
    if isinstance(fix, RequireFunctionTags):
        return "-".join((fix.bracket.category, *fix.tags)) if fix.tags else "No function tag"
    if isinstance(fix, Forbid):
        return f"No {' or '.join(fix.labels) or 'bracket'}"
    return " ".join(fix.labels) or "Any bracket"
