"""Words as the 1995 Penn Treebank has them: compounds stay whole, and quotes are `` and ''."""

from parser_core.formats.text.tokenizing import Word, place_words

_LINKS = frozenset("-‐‑–/")
_INSIDE_COMPOUNDS = frozenset({"%", "'s", "’s"})  # 10%-owned, Moody's-rated
_SPELLINGS = {"[": "-LSB-", "]": "-RSB-", "{": "-LCB-", "}": "-RCB-", "—": "--", "–": "--", "…": "..."}
_SPELLINGS |= {"“": "``", "„": "``", "«": "``", "”": "''", "»": "''", "‘": "`", "‚": "`", "’": "'"}
_OPENING_QUOTES = {'"': "``", "'": "`"}
_INSIDE_WORDS = str.maketrans("’´ʼ‐‑–", "'''---")
_CLOSERS = frozenset({"''", "'", ")", "-RRB-", "-RSB-", "-RCB-"})
_OPENERS = frozenset({"``", "`", "(", "-LRB-", "-LSB-", "-LCB-", "--", ":"})


def words_1995(sentence: str) -> list[Word]:
    words: list[Word] = []
    open_quotes: set[str] = set()
    for start, end in _joined(sentence):
        text = sentence[start:end]
        if text in _OPENING_QUOTES:
            opens = _opens(sentence, start, words, text in open_quotes)
            (open_quotes.add if opens else open_quotes.discard)(text)
            text = _OPENING_QUOTES[text] if opens else text.replace('"', "''")
        words.append((_SPELLINGS.get(text) or text.translate(_INSIDE_WORDS), start, end))
    return _with_final_stop(words)


def _joined(sentence: str) -> list[tuple[int, int]]:
    """The places of today's words, with those of one compound, or of a number and its unit, made one."""
    places = [(start, end) for _, start, end in place_words(sentence)]
    joined: list[tuple[int, int]] = []
    for (start, end), (next_start, next_end) in zip(places, [*places[1:], (0, 0)], strict=False):
        token, following = sentence[start:end], sentence[next_start:next_end] if next_start == end else ""
        before = sentence[slice(*joined[-1])] if joined and joined[-1][1] == start else ""
        if _has_letters(before) and _continues(before, token, following):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def _continues(before: str, token: str, following: str) -> bool:
    if token in _LINKS:  # A hyphen may hang, as in "short- and long-term".
        return _has_letters(following) or (token == "-" and following in ("", ","))
    if token in _INSIDE_COMPOUNDS:
        return following == "-"
    return _has_letters(token) and (before[-1] in _LINKS or (before[-1].isdigit() and token.isalpha()))


def _opens(sentence: str, at: int, words: list[Word], is_open: bool) -> bool:
    """A straight quote leans on the word that it belongs to. One that stands free opens and closes in turn."""
    free_before = not words or words[-1][2] < at
    after = sentence[at + 1 : at + 2].strip()
    if free_before:
        return after not in ",.;:?!)" or (not after and not is_open and at + 1 < len(sentence))
    return after.isalnum() and (words[-1][0] in _OPENERS or (sentence[at] == '"' and not is_open))


def _with_final_stop(words: list[Word]) -> list[Word]:
    """An abbreviation that ends the sentence gives up its stop, or shares it if it has others: U.S. ."""
    last = len(words) - 1
    while last > 0 and words[last][0] in _CLOSERS:
        last -= 1
    if last > 0 and words[last][0].endswith(".") and _has_letters(words[last][0]):
        text, start, end = words[last]
        word = words[last] if "." in text[:-1] else (text[:-1], start, end - 1)
        words[last : last + 1] = [word, (".", end - 1, end)]
    return words


CUTS = {"current": place_words, "ptb1995": words_1995}  # how each edition cuts a sentence into words
