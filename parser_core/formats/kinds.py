"""What kind of file this is, by its start."""

import re
from enum import Enum
from itertools import islice

from parser_core.basics.errors import InputError
from parser_core.formats.brackets.scanner import scan
from parser_core.formats.exchange.tagged_text import is_tagged_text

HEAD_BYTES = 1 << 16


class Kind(Enum):
    BRACKETS = "bracket text"
    TEXT = "text"
    CONLLU = "CoNLL-U"
    TAGGED = "word/TAG text"
    CONLL2012 = "CoNLL-2012"
    TIGER = "TIGER-XML"
    NEGRA = "Negra export"

    @property
    def has_trees(self) -> bool:
        return self not in (Kind.TEXT, Kind.CONLLU, Kind.TAGGED)


class UnreadKindError(InputError):
    """A kind of file that Espalier knows and does not read."""

    def __init__(self, name: str, way_out: str = "save its text as plain text, or copy and paste it") -> None:
        super().__init__(f"this is {name}, which Espalier does not read: {way_out}")


_DOCUMENTS = {
    rb"%PDF-\d": "a PDF file",
    rb"%!PS": "a PostScript file",
    rb"\{\\rtf": "an RTF (Rich Text Format) file",
    rb"PK\x03\x04": "a ZIP archive or an office document such as .docx",
    rb"\xd0\xcf\x11\xe0": "a Word or Excel document",
}
# A bracket whose label is followed at once by another bracket, or a phrase label: prose has neither.
_TREE_OPENING = re.compile(rb"\(\s*+[^\s()]*+\s*+\(\s*+[^\s()]++[\s(]|\((?:S|NP|VP|TOP|ROOT)[ -][^()]*+\(")
_COMMENTS = r"(?:\s*+(?:#|%%)[^\r\n]*+)*+\s*+"
_TAB = r"(?:\t| {2,}+)"
_SIGNATURES = {
    Kind.CONLLU: _COMMENTS + rf"[01](?:[-.]\d+)?(?:{_TAB}\S++(?: \S++)*+){{5}}{_TAB}(?:\d+|_){_TAB}\S",
    Kind.CONLL2012: _COMMENTS
    + r"\S++[ \t]++\d++[ \t]++[01](?:[ \t]++\S++){2}[ \t]++(?:(?:\([^\s(*]++)*+\*\)*+|-)\s",
    Kind.NEGRA: r"(?s)(?:\s*+%%[^\r\n]*+)*+\s*+#(?:FORMAT[ \t]+\d|BOT[ \t]+[A-Z]|BOS[ \t]+\w)",
    Kind.TIGER: r"(?s)\s*+(?=<).*?<(?:graph\b[^<>]*+>\s*+<terminals|terminals>\s*+<t|annotation>\s*+<feature)\b",
}
_HTML = re.compile(
    r"(?is)\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body|meta)\b"
)
_HTML_TAG = re.compile(r"(?i)</(?:p|div|span|ul|li|table|td|a|h\d|b|i|em|strong)>|<br ?/?>|<p>")
_XML = re.compile(
    r"(?s)\s*+<(?:\?xml\s|!DOCTYPE\s|!--.*?-->\s*+<|([\w:.-]++)(?:\s[^<>]*+)?>(?:\s*+<\w|.*?</\1>))"
)
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\r\n]*+"\s*+:')
_COLUMN_VALUE = re.compile(r"[A-Z$,.:`'][A-Z$,.:`'\d+|-]*|[BIES]-\S+|_")


def refuse_documents(data: bytes) -> None:
    for signature, name in _DOCUMENTS.items():
        if re.match(rb"(?:\xef\xbb\xbf)?\s*+" + signature, data):
            raise UnreadKindError(name)


def holds_trees(content: bytes) -> bool:
    """Whether this is bracket text and not prose, which may have brackets too."""
    head = content[:HEAD_BYTES]
    in_trees = outside = 0
    for start, end, sound in islice(scan(head), 200):
        find = _TREE_OPENING.search if head.startswith(b"<<<<<<<", start) else _TREE_OPENING.match
        is_smiley = not sound and head.endswith((b":", b":-", b":'"), 0, start)
        if find(head, start, end) and not is_smiley:
            in_trees += end - start
        else:
            outside += end - start
    return in_trees > outside


def _holds_tags(column: tuple[str, ...]) -> bool:
    tags = [field for field in column if _COLUMN_VALUE.fullmatch(field)]
    return len(tags) >= 0.9 * len(column) and any(
        tag == "O" or (tag[0].isalpha() and tag[1:]) for tag in tags
    )


def _is_in_columns(head: str) -> bool:
    """A word on each line, with the same number of fields, of which one is a tag or a running number."""
    lines = [
        line for line in head.splitlines()[:60] if line.strip() and not line.startswith(("#", "-DOCSTART-"))
    ]
    rows = [line.split() for line in lines[: -1 if len(head) > HEAD_BYTES // 4 else None]]
    if len(rows) < 3 or len({len(row) for row in rows}) > 1 or len(rows[0]) < 2:
        return False
    columns = list(zip(*rows, strict=True))
    is_numbered = columns[0][:3] in (("0", "1", "2"), ("1", "2", "3")) and all("\t" in line for line in lines)
    if is_numbered and len(columns) > 3 and any("_" in row or "0" in row for row in rows):
        return True
    return not "".join(columns[0]).isupper() and any(map(_holds_tags, columns[1:]))


def kind_of(content: bytes, named_as_trees: bool, tokenized: bool = False) -> Kind:
    """Raises InputError for any other format. In `tokenized` text, tags and columns may be the user's words."""
    head = content[:HEAD_BYTES].decode(errors="replace")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head):
            return kind
    if named_as_trees and head.lstrip().startswith("("):
        return Kind.BRACKETS
    if is_tagged_text(head):
        return Kind.TAGGED
    if holds_trees(content) or (named_as_trees and _TREE_OPENING.search(content)):
        return Kind.BRACKETS
    is_marked_up = not tokenized and _XML.match(head)
    is_xml = head.startswith("<?xml") or (is_marked_up and not _HTML_TAG.match(f"</{is_marked_up[1]}>"))
    has_html_tags = len(_HTML_TAG.findall(head)) > max(head.count("\n") / 4, not is_marked_up)
    if _HTML.match(head) or (has_html_tags and not (tokenized or is_xml)):
        raise UnreadKindError("an HTML page")
    if is_marked_up or is_xml:
        raise UnreadKindError("XML other than TIGER-XML")
    if _JSON.match(head):
        raise UnreadKindError("JSON")
    if not tokenized and _is_in_columns(head):
        way_out = "convert it to CoNLL-U, CoNLL-2012 or word/TAG text"
        raise UnreadKindError("a file of CoNLL-style columns", way_out)
    return Kind.BRACKETS if named_as_trees else Kind.TEXT
