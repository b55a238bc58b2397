"""One change to the labels of many search matches: a Tsurgeon operation, run once on each."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from parser_core.edits.labels import with_function_tags
from parser_core.edits.links import label_of
from parser_core.edits.nodes import check_label, is_note, is_wrapper
from parser_core.search.operations import Operation, OperationReader, Scene
from parser_core.search.surgery import Patient
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address, Leaf, Tree

Kind = Literal["relabel", "add", "remove"]

_INDICES = r"((?:[-=]\d+)*)$"


@lru_cache(maxsize=8)
def _operation(text: str) -> Operation:
    return OperationReader(["match"]).read(text)


@dataclass(frozen=True)
class LabelChange:
    """Relabel, or add or remove a function tag."""

    kind: Kind
    name: str

    def __post_init__(self) -> None:
        if self.kind == "relabel":
            check_label(self.name)
        else:
            with_function_tags("X", [self.name])

    def operation(self, is_word: bool = False) -> str:
        """A bracket keeps its indices, and its function tags unless the new label has some."""
        name = re.sub(r"[^\w-]", r"\\\g<0>", self.name)
        if self.kind == "add":
            return rf"relabel match /^(?!-|.*-{name}(?:[-=]|$))(.+?){_INDICES}/$1-{name}$2/"
        if self.kind == "remove":
            return rf"relabel match /(?<=.)-{name}(?=[-=]|$)//"
        if self.name.startswith("-") or any(split_label(self.name)[2:]):
            return f"relabel match /{name}/"
        if self.name == category(self.name) and not is_word:
            return f"relabel match /^(?:-.*|[^-=]*)/{name}/"
        return f"relabel match /^.*?{_INDICES}/{name}$1/"

    def new_label(self, label: str, is_word: bool = False) -> str:
        patient = Patient(Tree(label, ()))
        node = patient.top.children[0]
        _operation(self.operation(is_word))(Scene(patient, {"match": node}, {}))
        return node.label

    def apply(self, tree: Tree, addresses: Iterable[Address]) -> Tree:
        """A node that cannot take the change is left, and so is the tree if a word would stop being one."""
        patient = Patient(tree)
        for address in dict.fromkeys(addresses):
            if is_note(tree, address) or is_wrapper(tree, address) or label_of(tree.at(address)) == "-NONE-":
                continue
            node, source = patient.top.children[0], tree.at(address)
            for position in address:
                node = node.children[position]
            scene = Scene(patient, {"match": node}, {})
            if node.is_word and self.kind == "relabel":  # It has no tag yet.
                _operation("[createSubtree XX=tag match] [relabel tag //]")(scene)
                scene.nodes["match"] = node = scene["tag"]
            if not node.is_word:
                _operation(self.operation(isinstance(source, Leaf) and source.is_word))(scene)
        after = patient.result()[0]
        return after if after and after.words == tree.words else tree
