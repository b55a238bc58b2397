"""Matches as text, as rows of a table, and counted."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from parser_core.search.found import Found, Match, Query
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import label_of

Feature = Literal["label", "words", "file"]
FEATURES: tuple[Feature, ...] = ("label", "words", "file")
Results = Iterable[tuple[tuple[str, int], Found]]  # each with its file's name and its sentence, from 0
Table = Iterator[list[object]]


def matched_text(tree: Tree, match: Match) -> str:
    """The matching node as bracket text, or the matching words."""
    return matched_words(tree, match) if match.is_text else str(tree.at(match.address))


def matched_words(tree: Tree, match: Match) -> str:
    """A node without words is known by its empty elements."""
    node = tree.at(match.address)
    if isinstance(node, Leaf):
        return node.word
    if match.start == match.end:
        return node.fold(lambda leaf: leaf.word, lambda _, children: " ".join(children))
    return " ".join(tree.words[match.start : match.end] if match.is_text else node.words)


def matched_label(tree: Tree, match: Match) -> str:
    """Words have their tags for a label."""
    node = tree.at(match.address)
    if match.is_text and isinstance(node, Tree):
        return " ".join(tree.tags[match.start : match.end])
    return label_of(node)


def frequencies(results: Results, feature: Feature) -> list[tuple[str, int]]:
    """Each value with its number of matches, the commonest first."""
    counts: Counter[str] = Counter()
    value_of = matched_label if feature == "label" else matched_words
    for (file, _), found in results:
        counts.update(
            {file: found.count} if feature == "file" else (value_of(found.tree, m) for m in found.matches)
        )
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


def match_table(query: Query, results: Results) -> Table:
    """Titles, then a row for each match. Each named node adds a column for its label and one for its words."""
    named = [f"{name} {part}" for name in query.columns for part in ("label", "words")]
    yield ["file", "sentence", "start", "end", "label", "before", "words", "after", "tree", *named]
    for (file, number), found in results:
        tree, words = found.tree, found.tree.words
        for match in found.matches:
            yield [
                *(file, number + 1, match.start, match.end, matched_label(tree, match)),
                *(" ".join(words[: match.start]), matched_words(tree, match), " ".join(words[match.end :])),
                str(tree.at(match.address)),
                *(
                    part(tree, node) if node else ""
                    for node in match.named
                    for part in (matched_label, matched_words)
                ),
            ]


def match_trees(results: Results, whole: bool) -> Iterator[str]:
    """One line of bracket text for each matching node or, if `whole`, for each sentence with a match."""
    for _, found in results:
        nodes = [found.tree] if whole else [found.tree.at(match.address) for match in found.matches]
        yield from (
            f"{node}\n" if label_of(node) or isinstance(node, Tree) else f"(X {node})\n" for node in nodes
        )
