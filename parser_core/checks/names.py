"""Which labels, tags and function tags a treebank may be expected to use."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from parser_core.basics.errors import InputError
from parser_core.models import format as model_format
from parser_core.project.file import Project
from parser_core.trees.labels import WRAPPERS, split_label
from parser_core.trees.tree import METADATA, Address, Tree

KINDS = {"labels": "label", "tags": "tag", "function_tags": "function tag"}
# A name that the corpus uses this often is its own, whatever a model or a scheme says.
ESTABLISHED = 5
# Where no known scheme fits closely, only a name used once is suspect, and only in enough text.
_CLOSE_FIT = 0.98
_ENOUGH_WORDS = 2000

Name = tuple[str, str]  # one of KINDS, and the name itself
Scheme = Mapping[str, Sequence[str]]


def names_in(tree: Tree, address: Address = ()) -> Iterator[tuple[Name, Address]]:
    if tree.label in METADATA:
        return
    if tree.label not in WRAPPERS:
        label = split_label(tree.label)
        yield ("labels", label.category), address
        for tag in label.function_tags:
            yield ("function_tags", tag), address
    for position, child in enumerate(tree.children):
        if isinstance(child, Tree):
            yield from names_in(child, (*address, position))
        elif child.tag and child.is_word:
            # Case and other features, as in N-D, multiply a tag set; the tag is what stands before them.
            yield ("tags", split_label(child.tag).category), (*address, position)


def known_schemes(model: model_format.ModelName = None) -> list[Scheme]:
    """The model's names, and those of each annotation scheme that Espalier can describe."""
    schemes: list[Scheme] = list(json.loads(files("resources").joinpath("labels.json").read_bytes()).values())
    try:
        schemes.append(model_format.read_card(model_format.find_model(model)))
    except InputError:
        if model is not None:
            raise
    return schemes


class KnownNames:
    """Judges by the project's lists, by the schemes that fit the corpus, and by the corpus's own counts."""

    def __init__(self, project: Project, schemes: Sequence[Scheme], counts: Counter[Name]) -> None:
        self._counts = counts
        self._closed = {kind for kind in KINDS if project.closed and getattr(project, kind)}
        self._listed = {(kind, name) for kind in KINDS for name in getattr(project, kind)}
        self._listed |= {("tags", split_label(tag).category) for tag in project.tags}
        tags = Counter({name: count for (kind, name), count in counts.items() if kind == "tags"})
        tag_sets = [{split_label(tag).category for tag in scheme["tags"]} for scheme in schemes]
        covered = [sum(tags[tag] for tag in tag_set) for tag_set in tag_sets]
        # Schemes share tags such as VBD, so only those that fit about as well as the best one count.
        enough = max(tags.total() / 2, 0.9 * max(covered, default=0))
        self._usual: set[Name] = set()
        for scheme, tag_set, count in zip(schemes, tag_sets, covered, strict=True):
            if count >= enough:
                self._usual |= {(kind, name) for kind in KINDS for name in scheme[kind]}
                self._usual |= {("tags", tag) for tag in tag_set}
        self._needed = ESTABLISHED if self._usual else 0
        if tags.total() >= _ENOUGH_WORDS and max(covered, default=0) < _CLOSE_FIT * tags.total():
            self._needed = 2

    def __contains__(self, name: Name) -> bool:
        if name in self._listed or name[0] in self._closed:
            return name in self._listed
        return name in self._usual or self._counts[name] >= self._needed
