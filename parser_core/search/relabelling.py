"""One change to the labels of many search matches."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from parser_core.basics.errors import InputError
from parser_core.edits.labels import with_function_tags
from parser_core.edits.nodes import check_label, is_note, is_wrapper, with_label
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Address, Leaf, Tree
from parser_core.trees.wordless import label_of


@dataclass(frozen=True)
class LabelChange:
    """Relabel, or add or remove a function tag."""

    kind: Literal["relabel", "add", "remove"]
    name: str

    def __post_init__(self) -> None:
        if self.kind == "relabel":
            check_label(self.name)
        else:
            with_function_tags("X", [self.name])

    def new_label(self, label: str, is_word: bool = False) -> str:
        """A bracket keeps its indices, and its function tags unless the new label has some."""
        tags, new = split_label(label).function_tags, split_label(self.name)
        if self.kind != "relabel":
            wanted = [*tags, self.name] if self.kind == "add" else [tag for tag in tags if tag != self.name]
            return label if label[:1] in "-" or {*wanted} == {*tags} else with_function_tags(label, wanted)
        if self.name.startswith("-") or new.index or new.gap_index:
            return self.name
        kept = with_function_tags(label, ()) if new.function_tags or is_word else label
        return self.name + kept.removeprefix(category(label))

    def apply(self, tree: Tree, addresses: Iterable[Address]) -> Tree:
        """A node that cannot take the change is left."""
        for address in dict.fromkeys(addresses):
            node = tree.at(address)
            label = self.new_label(label_of(node), isinstance(node, Leaf) and node.is_word)
            is_exempt = is_note(tree, address) or is_wrapper(tree, address) or label_of(node) == "-NONE-"
            if label != label_of(node) and not is_exempt:
                with suppress(InputError):
                    tree = with_label(tree, address, label)
        return tree
