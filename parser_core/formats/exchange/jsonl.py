"""JSON Lines: an object for each sentence."""

import json
from collections.abc import Iterable, Iterator

from parser_core.formats.exchange.exported import Exported


def write(sentences: Iterable[Exported]) -> Iterator[str]:
    for tree, file, number, offsets in sentences:
        fields = {"tree": str(tree), "words": tree.words, "tags": tree.tags}
        places = {} if offsets is None else {"offsets": offsets}
        # Escapes keep U+2028 and the like from looking like line ends.
        yield json.dumps({**fields, **places, "file": file, "sentence": number}) + "\n"
