"""A file's encoding, kept so that saving gives its bytes back."""

import codecs
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from parser_core.basics.errors import InputError

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_WITHOUT_MARK = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
WESTERN = "cp1252"
TITLES = {
    "utf-8": "Unicode",
    "cp1252": "Western, Latin-1",
    "cp1250": "Central European, Windows",
    "iso8859-2": "Central European, Latin-2",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic, Windows",
    "koi8-r": "Cyrillic, Russian",
    "koi8-u": "Cyrillic, Ukrainian",
    "iso8859-5": "Cyrillic, ISO",
    "cp866": "Cyrillic, DOS",
    "gb18030": "Simplified Chinese, GBK",
    "big5hkscs": "Traditional Chinese, Big5",
    "cp932": "Japanese, Shift JIS",
    "euc_jis_2004": "Japanese, EUC-JP",
    "cp949": "Korean, EUC-KR",
    "cp1256": "Arabic, Windows",
    "iso8859-6": "Arabic, ISO",
    "cp1255": "Hebrew",
    "cp1253": "Greek, Windows",
    "iso8859-7": "Greek, ISO",
    "cp1254": "Turkish",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "mac-roman": "Western, old Macintosh",
    "utf-16-le": "Unicode, with no byte order mark",
    "utf-16-be": "Unicode, with no byte order mark",
}
_AS_WESTERN = "espalier-western"
_WORD = r"(?<![^\s()])[^\s()]*?[^\x00-\x7f][^\s()]*+"  # one that is not ASCII
_WORD_TEXT, _WORD_BYTES = re.compile(_WORD, re.ASCII), re.compile(_WORD.encode())


def _as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode(WESTERN, "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(_AS_WESTERN, _as_western)


class EncodingError(InputError):
    """A word that the file's encoding cannot hold. Converting the document to UTF-8 is the way out."""


class UnknownEncodingError(InputError):
    """Naming the file's encoding is the way out."""


@dataclass(frozen=True)
class Encoding:
    """In memory a file is its *content*: no byte order mark, and UTF-16 or UTF-32 turned into UTF-8.

    `notice` is what the user must be told about the choice, and `rivals` are the other candidates, best first.
    """

    name: str = "utf-8"
    mark: bytes = b""
    notice: str = field(default="", compare=False)
    is_sure: bool = field(default=True, compare=False)
    rivals: tuple[str, ...] = field(default=(), compare=False)

    def require_sure(self) -> None:
        """For whatever is about to write the file's words in another encoding."""
        if not self.is_sure:
            raise UnknownEncodingError(f"{self.notice}. Nothing is converted on a guess: name the encoding")

    @property
    def is_wide(self) -> bool:
        return self.name.startswith(("utf-16", "utf-32"))

    @property
    def _content_codec(self) -> str:
        return "utf-8" if self.is_wide else self.name

    def to_content(self, data: bytes) -> bytes:
        data = data.removeprefix(self.mark)
        return data.decode(self.name).encode() if self.is_wide else data

    def to_file(self, content: bytes) -> bytes:
        return self.mark + (content.decode().encode(self.name) if self.is_wide else content)

    def decode(self, content: bytes) -> str:
        """A byte that the encoding does not allow is shown as its Western letter."""
        return content.decode(self._content_codec, _AS_WESTERN)

    def joinable(self, data: bytes) -> bytes:
        """A file as a part of a longer one. Files may differ in their encodings, so the whole is UTF-8."""
        self.require_sure()
        text = self.decode(self.to_content(data))
        return (text if not text or text.endswith(("\n", "\r")) else text + "\n").encode()

    def lines(self, content: bytes) -> Iterator[str]:
        """Decoded as they are needed, each with its line end as it is stored."""
        return io.TextIOWrapper(io.BytesIO(content), self._content_codec, _AS_WESTERN, newline="")

    def lines_on_disk(self, path: Path) -> Iterator[str]:
        with open(path, encoding=self.name, errors=_AS_WESTERN, newline="") as file:
            file.read(bool(self.mark))
            yield from file

    def is_valid(self, content: bytes) -> bool:
        """Whether decoding and encoding give the same bytes back."""
        return content.isascii() or self.decode(content).encode(self._content_codec, "replace") == content

    def spellings(self, content: bytes) -> dict[str, bytes]:
        """The bytes of each word that is not ASCII, also under the reading that shows all of them as Western."""
        words = set(_WORD_BYTES.findall(content))
        return {reader.decode(word): word for reader in (Encoding(WESTERN), self) for word in sorted(words)}

    def encode(self, text: str, spellings: Mapping[str, bytes] | None = None) -> bytes:
        """A word that has one of the `spellings` keeps those bytes."""
        parts, start = [], 0
        try:
            for word in _WORD_TEXT.finditer(text) if spellings else ():
                if spellings and word[0] in spellings:
                    parts += [text[start : word.start()].encode(self._content_codec), spellings[word[0]]]
                    start = word.end()
            return b"".join([*parts, text[start:].encode(self._content_codec)])
        except UnicodeEncodeError as error:
            name = "Latin-1" if self.name == WESTERN else self.name.upper()
            raise EncodingError(
                f"the file's encoding, {name}, cannot hold {error.object[error.start]!r}"
            ) from None


def byte_order_mark(data: bytes) -> Encoding | None:
    return next((Encoding(name, mark) for mark, name in _MARKS.items() if data.startswith(mark)), None)


def encoding_name(name: str) -> str:
    """The usual name of an encoding that a user has named, if brackets are plain bytes in it."""
    try:
        usual = codecs.lookup(name.strip()).name
        usual = _WITHOUT_MARK.get(usual, usual)
        plain = Encoding(usual).is_wide or b"(a \\u +~\x1b$B)".decode(usual) == "(a \\u +~\x1b$B)"
    except UnicodeError:
        plain = False
    except (LookupError, ValueError):
        raise InputError(f"{name!r} is not an encoding, such as utf-8, latin-1 or gb18030") from None
    if not plain:
        raise InputError(f"Espalier cannot edit files in {name}: convert them to UTF-8")
    return usual
