"""What a treebank's trees use, counted."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable

from parser_core.trees.labels import category, split_label, split_trace
from parser_core.trees.scheme import bare_tag
from parser_core.trees.tree import Leaf, Tree, is_note


def _name(node: Tree | Leaf) -> str:
    return category(node.label if isinstance(node, Tree) else node.tag)


class Usage:
    def __init__(self, trees: Iterable[Tree] = ()) -> None:
        self.labels: Counter[str] = Counter()  # categories
        self.tags: Counter[str] = Counter()  # as written, with their extensions
        self.function_tags: Counter[str] = Counter()
        self.pairs: Counter[tuple[str, str]] = Counter()  # a category, and a function tag on it
        self.together: Counter[frozenset[str]] = Counter()  # two function tags on one label
        self.empty_elements: Counter[str] = Counter()
        self.marks: Counter[str] = Counter()  # tags, where the word is all punctuation
        self.between_likes: Counter[str] = Counter()  # tags, where the word joins two of its parent's kind
        self.adjoined: Counter[str] = Counter()  # categories, where one holds another and then a modifier
        for tree in trees:
            self.add(tree)

    def add(self, tree: Tree) -> None:
        if is_note(tree.label):
            return
        if not tree.is_wrapper:
            self._add_label(tree.label)
            if len(tree.children) > 1:
                self._add_shape(tree)
        for child in tree.children:
            if isinstance(child, Tree):
                self.add(child)
            elif child.is_empty_element:
                self.empty_elements[split_trace(child.text)[0]] += 1
                if child.tag != "-NONE-" and split_label(child.tag).function_tags:
                    self._add_label(child.tag)
            elif child.tag and not child.is_metadata:
                self.tags[child.tag] += 1
                word = child.word
                if not word[0].isalnum() and all(unicodedata.category(it)[0] == "P" for it in word):
                    self.marks[child.tag] += 1

    def __or__(self, other: Usage) -> Usage:
        """With the greater of each count."""
        both = Usage()
        vars(both).update({name: counts | vars(other)[name] for name, counts in vars(self).items()})
        return both

    def bare_tags(self) -> Counter[str]:
        """The parts of a compound's tag, such as ONE+Q, count apart."""
        counts: Counter[str] = Counter()
        for tag, count in self.tags.items():
            for part in tag_parts(tag):
                counts[part] += count
        return counts

    def _add_label(self, text: str) -> None:
        name, function_tags, _, _ = split_label(text)
        self.labels[name] += 1
        for at, tag in enumerate(function_tags):
            self.function_tags[tag] += 1
            self.pairs[name, tag] += 1
            for other in function_tags[at + 1 :]:
                self.together[frozenset((tag, other))] += 1

    def _add_shape(self, tree: Tree) -> None:
        name, children = category(tree.label), tree.children
        if _name(children[0]) == name:
            if _name(children[-1]) != name:
                self.adjoined[name] += isinstance(children[-1], Tree)
            elif isinstance(children[-2], Leaf):
                self.between_likes[children[-2].tag] += 1


def tag_parts(tag: str) -> list[str]:
    parts = bare_tag(tag).split("+")
    return parts if all(parts) else [bare_tag(tag)]
