"""The small grammar's trees in other schemes."""

from parser_core.formats.brackets.reader import parse_tree
from tests.tiny import tiny_trees


def renamed_trees(count=60, seed=0, **names):
    """With each label or tag named by a keyword replaced by the keyword's value."""
    trees = []
    for text in map(str, tiny_trees(count, seed)):
        for old, new in names.items():
            text = text.replace(f"({old} ", f"({new} ").replace(f"({old}-", f"({new}-")
        trees.append(parse_tree(text))
    return trees


def write_renamed(path, count=60, seed=0, **names):
    path.write_text("".join(f"{tree}\n" for tree in renamed_trees(count, seed, **names)), encoding="utf-8")
    return path
