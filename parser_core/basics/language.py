"""Whether a text is English, and what else it seems to be. Any doubt counts for English."""

from collections import Counter

import pycld2
import regex

UNKNOWN_LANGUAGE = "a language other than English"

_ENGLISH = ("ENGLISH", "SCOTS")  # Older and informal English are often taken for Scots.
_LEAST_WORDS = 6  # With fewer, about one English sentence in 300 is taken for another language.
_LEAST_UNKNOWN_WORDS = 60  # to hold it against a text that no language fits it
_PASSAGE_WORDS, _PASSAGES, _SAMPLED_CHARACTERS = 30, 40, 600
# Addresses, codes and the treebanks' -LRB- are in no language.
_NO_WORD = regex.compile(r"(?<!\S)(?=[!-~]+(?!\S))\S*(?:\d|\w[@/_=.]\w|-[LR][RSC]B-)\S*")
# In scripts without spaces, two characters count as a word.
_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー]{1,2}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{1,4}|\p{L}[\p{L}\p{M}'’]*"
)
_QUOTATION = regex.compile(r"""(?:["“„«]|``)[^"“”„«»`]*?(?:["”“»]|'')""")


def foreign_language(text: str) -> str | None:
    """The name of the text's language, such as "German", or None if it is English or too short to tell."""
    sample = _NO_WORD.sub(" ", _sample(text))
    language = _judge(_WORD.findall(sample))
    around_quotations = " ".join(_WORD.findall(_QUOTATION.sub(" ", sample)))
    if language and _QUOTATION.search(sample) and _detect(around_quotations, guess=True) in _ENGLISH:
        return None
    return language


def is_english(text: str) -> bool:
    return foreign_language(text) is None


def _sample(text: str) -> str:
    """From all over the text, so that a preface in another language does not decide."""
    step = max(len(text) // _PASSAGES, _SAMPLED_CHARACTERS)
    gap = "" if step == _SAMPLED_CHARACTERS else " "
    return gap.join(text[at : at + _SAMPLED_CHARACTERS] for at in range(0, len(text), step))


def _judge(words: list[str]) -> str | None:
    """Each passage votes with its words."""
    if len(words) < _LEAST_WORDS:
        return None
    votes = Counter[str | None]()
    count = max(len(words) // _PASSAGE_WORDS, 1)
    for number in range(count):
        passage = words[number * len(words) // count : (number + 1) * len(words) // count]
        votes[_vote(passage, len(words) >= _LEAST_UNKNOWN_WORDS)] += len(passage)
    english = sum(votes.pop(name, 0) for name in (*_ENGLISH, None))
    if votes.total() <= 2 * english:
        return None
    language, support = votes.most_common(1)[0]
    if language == UNKNOWN_LANGUAGE or 2 * support < votes.total():
        return UNKNOWN_LANGUAGE
    return str(language).removeprefix("X_").replace("ChineseT", "Chinese").replace("_", " ").title()


def _vote(passage: list[str], is_of_long_text: bool) -> str | None:
    text = " ".join(passage)
    if text.isascii() and not text.isupper() and 4 * sum(map(str.islower, passage)) < len(passage):
        return None  # A list of names is in no language.
    if (language := _detect(text)) or not is_of_long_text:
        return language
    return None if _detect(text, guess=True) in _ENGLISH else UNKNOWN_LANGUAGE


def _detect(text: str, guess: bool = False) -> str | None:
    is_reliable, _, languages = pycld2.detect(text, isPlainText=True, bestEffort=guess)
    name = languages[0][0]
    return name if (is_reliable or guess) and name != "Unknown" else None
