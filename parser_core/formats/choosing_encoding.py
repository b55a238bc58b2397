"""Which encoding a file is read in, and whether its words may be converted on the strength of that."""

import codecs
import re
from dataclasses import replace

from parser_core.formats.encoding import TITLES, WESTERN, Encoding, byte_order_mark, encoding_name

_STEP = 1 << 20
_ASCII = bytes(range(128))
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_LABELS_AND_BRACKETS = re.compile(rb"\([^\s()\x80-\xff]*|\)")
_XML_DECLARATION = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)""")
# Not shift_jis_2004, which reads a backslash as a yen sign. ISO-2022 is found so that it can be refused.
_OF_THE_WEB = [name for name in TITLES if name != "mac-roman"] + ["utf-32-le", "utf-32-be", "iso2022_jp_2"]
# Each differs from its Windows twin in a few letters, and is weighed only against that.
_ISO_TWINS = {"cp1250": "iso8859-2", "cp1253": "iso8859-7"}
_SURE_ODDS, _LONG_TEXT = 20, 1000
_PREVIEW_WORDS, _PREVIEW_LENGTH = 6, 40


def _first_invalid(data: bytes, name: str) -> int | None:
    """Where the first byte stands that the encoding does not allow. A large file is never held as text."""
    decoder = codecs.getincrementaldecoder(name)()
    for start in () if data.isascii() else range(0, len(data), _STEP):
        end = min(start + _STEP, len(data))
        try:
            decoder.decode(data[start:end], end == len(data))
        except UnicodeDecodeError as error:
            return end - len(error.object) + error.start
    return None


def _byte_at(data: bytes, at: int) -> str:
    line = (data.count(b"\n", 0, at) or data.count(b"\r", 0, at)) + 1
    return f"byte 0x{data[at]:02X} on line {line}"


def _words(data: bytes) -> bytes:
    """The text around the first byte that is not ASCII. Labels and brackets would pass for English."""
    first = _NOT_ASCII.search(data)
    start = max(first.start() - 100, 0) if first else 0
    return b" ".join(_LABELS_AND_BRACKETS.sub(b" ", data[start : start + _STEP]).split())


def _count_not_ascii(data: bytes) -> int:
    return len(data.translate(None, _ASCII))


def is_utf8(data: bytes) -> bool:
    """Stray bytes apart. In other encodings, up to a third of the bytes are UTF-8 by chance."""
    if _first_invalid(data, "utf-8") is None:
        return True
    words = _words(data)
    return 2 * _count_not_ascii(words.decode(errors="ignore").encode()) > _count_not_ascii(words)


def _candidates(sample: bytes) -> dict[str, float]:
    import chardet  # Slow to import, and most files do without.

    found = chardet.detect_all(
        sample,
        ignore_threshold=True,
        include_encodings=_OF_THE_WEB,
        prefer_superset=True,
        compat_names=False,
        no_match_encoding=None,
    )
    return {each["encoding"]: each["confidence"] for each in found if each["encoding"]}


def _guessed(data: bytes, is_ascii_safe: bool) -> Encoding:
    sample = _words(data) if is_ascii_safe else data
    scores = _candidates(sample)
    candidates = [name for name in scores if name not in _ISO_TWINS.values()] or [WESTERN]
    name = encoding_name(candidates[0])
    if Encoding(name).is_wide or (first := _first_invalid(data, "utf-8")) is None:
        return Encoding(name)
    readings: dict[str, list[str]] = {}  # Candidates that give the same words are not rivals.
    for candidate in candidates:
        readings.setdefault(sample.decode(candidate, "replace"), []).append(candidate)
    best, *others = readings.values()
    name, rivals = WESTERN if WESTERN in best else name, [alike[0] for alike in others]
    # The lead over the nearest rival counts once for each byte that bears on it. A long text also shows its
    # language, and then only a lone byte is too little.
    lead = scores.get(best[0], 0) / max(scores[rivals[0]] if rivals else 0, 1e-6)
    if (twin := _ISO_TWINS.get(name, "")) in scores:
        name, rivals = (twin, [name, *rivals]) if scores[twin] > scores[name] else (name, [twin, *rivals])
    count = _count_not_ascii(sample)
    is_sure = lead ** (40 if count > 1 and len(sample) > _LONG_TEXT else min(count, 40)) >= _SURE_ODDS
    byte, title = _byte_at(data, first), f"{name} ({TITLES.get(name, 'not Unicode')})"
    if is_sure:
        notice = f"read as {title}: the file is not UTF-8, from {byte}"
    else:
        notice = f"{byte} is not UTF-8, and there is too little to tell the encoding: it may be {title}"
    return Encoding(name, b"", notice, is_sure, tuple(rivals))


def encoding_of(data: bytes, named: str | None = None) -> Encoding:
    """By a byte order mark, or else the user's name for it, or else the file's own, or else a guess."""
    is_ascii_safe = b"\0" not in data[:256] and b"\x1b$" not in data[:_STEP]  # not UTF-16 or ISO-2022
    encoding = byte_order_mark(data) or (Encoding(encoding_name(named)) if named else None)
    if encoding is None and is_ascii_safe and is_utf8(data):
        encoding = Encoding()
    elif encoding is None and (declared := _XML_DECLARATION.match(data)):
        encoding = Encoding(encoding_name(declared[1].decode()))
    elif encoding is None:
        encoding = _guessed(data, is_ascii_safe)
    if encoding.is_wide or (stray := _first_invalid(data, encoding.name)) is None:
        return encoding
    # Whoever names UTF-8 for a file that nearly is asks for its stray bytes as Western letters.
    is_sure = named is not None and encoding_name(named) == encoding.name == "utf-8" and is_utf8(data)
    notice = f"{_byte_at(data, stray)} is not {encoding.name.upper()}, and is shown as a Western letter"
    rivals = [name for name in _candidates(_words(data)) if name != encoding.name]
    return replace(encoding, notice=notice, is_sure=is_sure, rivals=tuple(rivals))


def preview(data: bytes, name: str) -> str:
    """The first words that are not ASCII, as this encoding reads them."""
    if Encoding(name).is_wide:
        return " ".join(data[: _PREVIEW_LENGTH * 4].decode(name, "replace").split())[:_PREVIEW_LENGTH]
    words = [word for word in _words(data).split(None, 5000)[:5000] if not word.isascii()]
    return b" ".join(words[:_PREVIEW_WORDS]).decode(name, "replace")[:_PREVIEW_LENGTH]
