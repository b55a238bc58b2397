"""A scheme: the names that a treebank uses, and what goes with what."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from importlib.resources import files
from typing import Any

from parser_core.trees.labels import split_label

Names = tuple[str, ...]
ANY_CATEGORY = "*"
# What the names of each built-in scheme mean: by family, then kind of name.
GLOSSARY: dict[str, dict[str, dict[str, str]]] = json.loads(
    files("resources").joinpath("labels.json").read_bytes()
)


@dataclass(frozen=True)
class Scheme:
    """Each field is a setting of espalier.toml."""

    family: str = "penn"  # the built-in scheme that it starts from
    labels: Names = ()  # categories
    tags: Names = ()  # without their extensions
    function_tags: Names = ()
    function_tags_of: Mapping[str, Names] = field(default_factory=dict)  # by category, or ANY_CATEGORY
    rivals: tuple[Names, ...] = ()  # A label has at most one function tag of each group.
    cases: Names = ()  # extensions, of which a tag has one at most
    case_tags: Names = ()  # the tags that take a case
    case_phrases: Names = ()  # the categories through which words agree in case
    empty_elements: Mapping[str, str] = field(default_factory=dict)  # each kind, and its meaning
    wh_traces: Mapping[str, str] = field(default_factory=dict)  # a wh-category, and that of its trace
    wh_trace: str = "*T*"
    adjoining: Names = ()  # the categories to which a following modifier is adjoined
    conjunctions: Names = ()  # tags and categories
    unlike_conjuncts: str = ""  # the label over conjuncts of different categories; "" takes the first one's
    conjunct_wrapper: str = ""  # the label around each later conjunct and its conjunction
    punctuation: Names = ()  # tags
    keys: Mapping[str, Names] = field(default_factory=dict)  # what each cycles through: NP-SBJ, -PRN or (C 0)
    colours: Mapping[str, str] = field(default_factory=dict)  # of a category, a tag or a -FUNCTION tag

    @property
    def historical(self) -> bool:
        """Such a scheme writes an empty element as (NP *T*), with no -NONE-."""
        return self.family == "historical"

    def changed(self, settings: Mapping[str, Any]) -> Scheme:
        """With these fields, given as TOML holds them."""
        return replace(self, **{name: _frozen(value) for name, value in settings.items()})

    def function_tags_for(self, category: str) -> Names:
        """Those that go with the category, its own first."""
        own = self.function_tags_of.get(category, ())
        others = (tag for tag in self.function_tags if self.goes_with(category, tag))
        return tuple(dict.fromkeys([*own, *others]))

    def goes_with(self, category: str, function_tag: str) -> bool:
        """A category that the table does not name takes any."""
        table = self.function_tags_of
        return category not in table or function_tag in (*table[category], *table.get(ANY_CATEGORY, ()))

    def rivals_of(self, function_tag: str) -> frozenset[str]:
        groups = (group for group in self.rivals if function_tag in group)
        return frozenset(tag for group in groups for tag in group) - {function_tag}

    def colour_of(self, label: str) -> str:
        """Of a bracket's label or a word's tag, or "". A function tag's colour wins over the category's."""
        parts = split_label(label)
        names = (label, *(f"-{tag}" for tag in parts.function_tags), parts.category)
        return next((self.colours[name] for name in names if name in self.colours), "")


@lru_cache(maxsize=4096)
def bare_tag(tag: str) -> str:
    """Without what multiplies a tag set: the case of N-D or N^D, and the 21 that numbers a word's parts."""
    return re.sub(r"(?<=.)\^.*|(?<=[A-Z$])[2-9][1-9]$", "", split_label(tag).category)


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _frozen(each) for name, each in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, Iterable) and not isinstance(value, str) else value


def _settings(name: str) -> dict[str, Any]:
    return tomllib.loads(files("resources").joinpath(f"schemes/{name}.toml").read_bytes().decode())


def _built_in(family: str) -> Scheme:
    names = {kind: list(GLOSSARY[family][kind]) for kind in ("labels", "tags", "function_tags")}
    return Scheme(family).changed(names | _settings(family))


FAMILIES = {family: _built_in(family) for family in GLOSSARY}
ANNOTALD_KEYS = _frozen(_settings("annotald"))["keys"]
PENN, HISTORICAL = FAMILIES["penn"], FAMILIES["historical"]
