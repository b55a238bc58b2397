"""Keeps the English model from text in other languages, unless the user has named it."""

import random
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.language import foreign_language
from parser_core.models.format import DEFAULT_MODEL
from parser_core.parsing.setup import Setup

_SAMPLED_SENTENCES, _TELLING_TAGS = 300, 3
_WAY_ON = (
    "Name another with --model: `espalier train TREES -o M` makes one, as does the window's File > Start a "
    f"project in another language. To use the English model all the same, add --model {DEFAULT_MODEL}"
)


def require_english(setup: Setup, sentences: Iterable[tuple[Path, Sequence[str]]]) -> int:
    """Judges each file by itself, from the words of its sentences. Returns the number of sentences."""
    total = 0
    for path, of_file in groupby(sentences, lambda sentence: sentence[0]):
        sample, chance = list[str](), random.Random(0)
        for seen, (_, words) in enumerate(of_file):
            total += 1
            if (place := seen if seen < _SAMPLED_SENTENCES else chance.randint(0, seen)) < _SAMPLED_SENTENCES:
                sample[place : place + 1] = [" ".join(words)]
        if setup.model is None and (language := foreign_language("\n".join(sample))):
            raise InputError(
                f"this seems to be {language}, and the default model is English. {_WAY_ON}", path
            )
    return total


def require_known_tags(setup: Setup, known: Collection[str], path: Path, tags: Sequence[str]) -> None:
    """Tags show another language or scheme even where the words are too few. One dummy tag shows nothing."""
    unknown = Counter(tag for tag in tags if tag not in known)
    if setup.model is None and len(unknown) >= _TELLING_TAGS and 2 * unknown.total() > len(tags):
        named = ", ".join(tag for tag, _ in unknown.most_common(_TELLING_TAGS))
        raise InputError(
            f"these trees have tags that the English model lacks, such as {named}. {_WAY_ON}", path
        )
