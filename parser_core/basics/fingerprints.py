"""Short digests by which a tree or its words are known again, without being stored."""

import hashlib
import string
from zlib import crc32

_MARKS = string.ascii_letters + string.digits + "-_"


def fingerprint(tree_text: bytes) -> str:
    """Tells trees apart, whatever their layout."""
    return hashlib.blake2b(tree_text.translate(None, b" \t\r\n"), digest_size=6).hexdigest()


def text_fingerprint(tree_text: str) -> str:
    return fingerprint(tree_text.encode(errors="surrogateescape"))


def words_fingerprint(words: str) -> str:
    """A digest of them all, a colon, and a mark for each word.

    The marks show that two sentences are nearly the same. One word in 64 has any given mark, so it names none.
    """
    each = words.encode(errors="replace").split()
    marks = "".join([_MARKS[crc32(word) & 63] for word in each])
    return f"{fingerprint(b'/'.join(each))}:{marks}" if each else ""


def digest_in(words_fingerprint: str) -> str:
    return words_fingerprint.partition(":")[0]


def marks_in(words_fingerprint: str) -> str:
    return words_fingerprint.partition(":")[2]
