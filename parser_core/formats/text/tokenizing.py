"""Penn tokenizing as in the model's training data. It only cuts: no character is lost or rewritten."""

import re
from functools import cache
from typing import Any

from parser_core.formats.text.abbreviations import DOTTED, TITLES, is_abbreviation

Word = tuple[str, int, int]  # with its half-open place in the text

# After a stop these go on with the name of a site or a file, in any case.
NAME_ENDINGS = frozenset(
    "com org net edu gov mil info biz io co uk de fr txt pdf doc docx xls xlsx csv htm html xml json js py "  # noqa: SIM905
    "exe zip jpg jpeg png gif mp".split()
)
_RAISED = "¹²³⁰⁴⁵⁶⁷⁸⁹"
_FACE = r"[:;=][-'^]?(?:[()]+|[DPp/\\|]+)|[:;]-[Oo*]|</?3+|\^_*\^|-_+-|[oO]_[oO]|>:-?\("
_EMOJI = r"[\u2600-\u27bf\u2b50\U0001f000-\U0001faff][\ufe0f\u200d\u2640\u2642\U000e0020-\U000e007f]*+"
EMOTION = rf"(?:[:;](?:-[()DP]+|[()]+|(?<=[a-z\s.?!].)[DP])(?!\w)|(?:{_EMOJI}){{1,20}}+)"
_NUMBERS = r"\d{1,3}(?:\s?[,;–-]\s?\d{1,3})*+"
_CITATION = (
    rf"\[(?:\^?{_NUMBERS}|\^\w+|[a-z]|(?:note|nb|n)\s\d+|[a-z]+(?:\s[a-z]+)?\sneeded|[a-z ]{{3,14}}\?)\]"
)
# What may follow a final mark and still belong to its sentence.
CLOSERS = rf"""(?x:
      ["'”’»)\]}}*_†‡] | ~~ | `(?!\S) | \s[”»](?!\S)
    | {_CITATION} | \({_NUMBERS}\) | [ ]{_CITATION}(?=\s*$)
    | [{_RAISED}](?:[,⁻˒–-]?[{_RAISED}])*
    | (?: (?<=[a-z)\]][.?!]) | (?<=[.?!]["”’)]) ) {_NUMBERS} (?=\s*$|\s+["“]?[A-Z])
    | [ ]?{EMOTION}
)*+"""
_FINAL_MARKS = re.compile(rf"(?<![.?!…])[.?!…]++(?={CLOSERS}\s*\Z)")
_KEEP_HYPHEN = (
    "e|a|u|x|agro|ante|anti|arch|bi|bio|co|counter|cross|cyber|de|eco|ex|extra|inter|intra|macro|mega|micro|"
    "mid|mini|multi|neo|non|over|pan|para|peri|post|pre|pro|proto|pseudo|quasi|re|semi|sub|super|tri|"
    "ultra|un|uni|vice"
)
# Whatever is not punctuation or a symbol, so that any script's accents and vowel signs stay in their word.
_LETTER = (
    r"[^\s!-/:-@\[-^`{-~\xa1-\xa9\xab\xac\xae-\xb1\xb4\xb6-\xb8\xbb\xbf\xd7\xf7\u060c\u061b\u061f\u0964\u0965"
    r"\u2010-\u205e\u20a0-\u20cf\u2122\u2190-\u2bff\u3001-\u3003\u3008-\u3011\uff01\uff08\uff09\uff0c\uff1a"
    rf"\uff1b\uff1f\U0001f000-\U0001faff\uf000-\uf0ff{_RAISED}]"
)
ADDRESS = (
    r"(?i:https?://|ftp://|www\.)[^\s<>\"“”。，、]*[\w/=\#]|\w[\w.+%-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
)
_APOSTROPHE = "['’´`‘′ʼ]"  # Between letters, people type any of these.
_TOKEN = rf"""
      {ADDRESS} | -[LR][RCS]B-
    | (?:{DOTTED})(?!{_LETTER})
    | (?i:uh-huh|uh-oh|um-hum|mm-hmm?|[wb]/o?|s/he|c\+\+|[cf]\#)(?!{_LETTER})
    | (?:\d{{3}}-){{1,2}}\d{{4}}(?!\d) | \d{{4}}-\d\d-\d\d(?!\d) | \d{{1,4}}(?:/\d{{1,4}}){{1,2}}(?!{_LETTER})
    | [A-Z]{{1,3}}\$
    | ['’´](?:\d\ds?|(?i:s|m|d|re|ve|ll|em|til|tis|twas)|n['’])(?!{_LETTER})
    | (?P<word>
        (?:[\#@](?=[^\W\d]) | (?<![\w.)\]%])[.−-](?=\d) | (?<![^(\[/“‘])\.(?=[A-Za-z]{{2}})
          | (?i:{_KEEP_HYPHEN})[-‐‑])?
        {_LETTER}+
        (?:
          (?: (?<=\d)[,:](?=\d) | ['’] | (?<=[^\W\d]){_APOSTROPHE} | (?<=[A-Z])&(?=[A-Z])
            | \.(?![A-Z][a-z]|_) | \.(?=(?i:{"|".join(sorted(NAME_ENDINGS))})\b) )
          {_LETTER}+
        )*
        (?: (?: (?<=\b\w) | (?<=\b\wm) | (?<=\dm) | (?<=\b10) | (?<=\bft) ) [{_RAISED}]+ )?  # a power
      )
    | \.{{2,}} | [?!]+ | -{{2,}} | `` | '' | \*+ | =+ | ~+ | \#{{2,}} | [{_RAISED}]+ | \S
"""
_SMILEY = re.compile(rf"({_FACE})([.,!?]*)")
_JOINED_SMILEY = re.compile(
    rf"(?:(?<=[\w.,!?])(?=[:;]){EMOTION}|(?<=[a-z]{{2}})(?!=)(?:{_FACE}))(?=[.,!?]*\Z)"
)
_NUMBER_WITH_COMMAS = re.compile(r"\D*(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d{1,3},\d{1,2})(?:[^\d,][^,]*)?")
_EMPHASIZED = re.compile(r"(_*+)(.*[^_])(_*)")
_CLITIC = re.compile(rf"(?i)(?:n{_APOSTROPHE}t|{_APOSTROPHE}(?:s|m|d|re|ve|ll))$")
_FUSED = {"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "gimme": 3, "lemme": 3}
_UNIT = re.compile(r"(\d[\d.,:]*)(am|pm|km|cm|mm|kg|mg|ml|mph|lbs?|ft|oz)")
_AFTER_FINAL_STOP = "\"'”’»)]}[*_" + _RAISED


@cache
def _token() -> re.Pattern[str]:
    return re.compile(_TOKEN, re.VERBOSE)  # Slow to compile, and a treebank does without.


@cache
def _grapheme() -> Any:
    import regex  # Slow to import, and most text does without.

    return regex.compile(r"\X")


def _split_word(word: str) -> list[str]:
    if cut := _FUSED.get(word.lower()):
        return [word[:cut], word[cut:]]
    if word.isalpha() and "ʼ" not in word:
        return [word]
    if "," in word and not _NUMBER_WITH_COMMAS.fullmatch(word):
        return re.split("(,)", word)
    if "_" in (word[0], word[-1]) and (emphasized := _EMPHASIZED.fullmatch(word)):
        opener, inner, closer = emphasized.groups()
        if inner[0] not in "@#":
            return [*filter(None, [opener]), *_split_word(inner), *filter(None, [closer])]
    if unit := _UNIT.fullmatch(word):
        return list(unit.groups())
    clitics: list[str] = []
    while len(clitics) < 3 and (clitic := _CLITIC.search(word, max(len(word) - 3, 1))):
        clitics.insert(0, clitic[0])
        word = word[: clitic.start()]
    return [word, *clitics]


def _keeps_stop(word: str, after: str, is_first: bool, is_last: bool) -> bool:
    if is_abbreviation(word) and not (is_last and word.lower() in TITLES and word.islower()):
        return True
    if is_last or (after and after in _AFTER_FINAL_STOP):
        return False
    # The sentence goes on, so the stop marks an initial, an abbreviation or the number of an item.
    return is_first or not word[-1].isdigit()


def _cut_chunk(chunk: str, words: list[str], is_last: bool) -> None:
    position, pattern = 0, _token()
    while token := pattern.match(chunk, position):
        text, position = token[0], token.end()
        if not token["word"]:
            if not chunk[position : position + 1].isascii():  # A flag or a skin tone is several characters.
                position += _grapheme().match(chunk[position - 1 : position + 32]).end() - 1
            words.append(chunk[token.start() : position])
            continue
        after = chunk[position + 1 : position + 2]
        stop_follows = chunk.startswith(".", position) and after != "."
        is_first = not words or (len(words) == 1 and not words[0][0].isalnum() and words[0] not in "$(")
        if stop_follows and _keeps_stop(text, after, is_first, is_last and not after):
            words.append(text + ".")
            position += 1
        else:
            words += _split_word(text)


def tokenize(sentence: str) -> list[str]:
    """The words of one sentence. Joined, they are the sentence without its white space."""
    words: list[str] = []
    final = _FINAL_MARKS.search(sentence, max(len(sentence) - 200, 0))
    end = final.end() if final else len(sentence)
    chunks = sentence[:end].split()
    last = len(chunks) - 1
    for number, chunk in enumerate(chunks + sentence[end:].split()):
        if chunk.isalpha():
            words += _split_word(chunk)
        elif smiley := _SMILEY.fullmatch(chunk):
            words += filter(None, smiley.groups())
        elif (joined := _JOINED_SMILEY.search(chunk)) and not _closes_bracket(joined, words):
            _cut_chunk(chunk[: joined.start()], words, number == last)
            words += filter(None, (joined[0], chunk[joined.end() :]))
        else:
            _cut_chunk(chunk, words, number == last)
    return words


def _closes_bracket(smiley: re.Match[str], words: list[str]) -> bool:
    """As in (see below:)"""
    opened = words.count("(") + smiley.string.count("(", 0, smiley.start())
    return smiley[0][1] == ")" and opened > words.count(")")


def place_words(sentence: str) -> list[Word]:
    placed, end = [], 0
    for word in tokenize(sentence):
        start = sentence.index(word, end)
        end = start + len(word)
        placed.append((word, start, end))
    return placed
