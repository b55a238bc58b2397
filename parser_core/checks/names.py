"""Labels and tags that the scheme does not have."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from parser_core.checks.problem import Problem
from parser_core.project.usage import tag_parts
from parser_core.trees.labels import split_label
from parser_core.trees.scheme import Scheme, bare_tag
from parser_core.trees.tree import Address, Tree, is_note


class Name(NamedTuple):
    """A word's tag, or a bracket's label without its indices."""

    is_tag: bool
    stem: str
    function_tags: tuple[str, ...] = ()


@lru_cache(maxsize=8192)
def _name(text: str, is_tag: bool) -> Name:
    return Name(True, bare_tag(text)) if is_tag else Name(False, *split_label(text)[:2])


def names_in(tree: Tree, but: Container[Name] = ()) -> Iterator[tuple[Name, Address]]:
    note = None
    for node, address, start, end in tree.locate():
        if note is not None and address[: len(note)] == note:
            continue
        if isinstance(node, Tree):
            if is_note(node.label):
                note = address
            elif (name := _name(node.label, False)) not in but and not node.is_wrapper:
                yield name, address
        elif start < end:
            if node.tag and (name := _name(node.tag, True)) not in but:
                yield name, address
        elif node.is_empty_element and (name := _name(node.tag, False)).function_tags and name not in but:
            yield name, address


def name_problems(name: Name, scheme: Scheme, address: Address = ()) -> Iterator[Problem]:
    is_tag, stem, function_tags = name
    is_known_tag = all(part in scheme.tags for part in tag_parts(stem))
    if is_tag:
        if not is_known_tag:
            yield Problem("unknown-tag", f"unknown tag {stem}", address, stem)
        return
    if stem not in scheme.labels:
        if scheme.historical and is_known_tag:  # Its bracket holds the parts of one word.
            return
        yield Problem("unknown-label", f"unknown label {stem}", address, stem)
    for tag in function_tags:
        if tag not in scheme.function_tags:
            yield Problem("unknown-function-tag", f"unknown function tag {tag}", address, tag)
        elif not scheme.goes_with(stem, tag):
            message = f"the function tag {tag} does not go with {stem}"
            yield Problem("misplaced-function-tag", message, address, f"{stem}-{tag}")
    label = "-".join((stem, *function_tags))
    for tag, other in combinations(function_tags, 2):
        if tag == other or other in scheme.rivals_of(tag):
            fault = f"{tag} twice" if tag == other else f"both {tag} and {other}, which exclude each other"
            yield Problem("rival-function-tags", f"{label} has {fault}", address, label)
