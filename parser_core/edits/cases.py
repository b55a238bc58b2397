"""Case, on one word or on all the words of a phrase that agree."""

from collections import Counter
from collections.abc import Iterator

from parser_core.basics.errors import InputError
from parser_core.edits.historical import toggle_extensions
from parser_core.trees.fixes import RequireTag
from parser_core.trees.labels import category, extensions, split_label
from parser_core.trees.scheme import Scheme, bare_tag
from parser_core.trees.tree import Address, Leaf, Tree
from parser_core.trees.wordless import label_of

_POSSESSOR, _GENITIVE = "POS", "G"


def _case_of_tag(tag: str, scheme: Scheme) -> str:
    return next((name for name in extensions(tag) if name in scheme.cases), "")


def _takes_case(word: Leaf, scheme: Scheme) -> bool:
    stem = bare_tag(word.tag)
    is_listed = stem in scheme.case_tags or stem.rpartition("+")[2] in scheme.case_tags
    return word.is_word and (is_listed or bool(_case_of_tag(word.tag, scheme)))


def _agreeing(tree: Tree, address: Address, scheme: Scheme, case: str | None) -> Iterator[Address]:
    """A phrase inside that has a function of its own, such as an appositive, agrees only if it has `case` now."""
    node = tree.at(address)
    if isinstance(node, Leaf):
        yield from [address] * _takes_case(node, scheme)
        return
    for position, child in enumerate(node.children):
        below = (*address, position)
        if isinstance(child, Tree):
            name, function_tags = split_label(child.label)[:2]
            if name not in (*scheme.case_phrases, *scheme.case_tags):
                continue
            if name in scheme.case_phrases and function_tags:
                is_governed = case == _GENITIVE and _POSSESSOR in function_tags
                if not case or is_governed or case_of(tree, below, scheme) != case:
                    continue
        yield from _agreeing(tree, below, scheme, case)


def case_of(tree: Tree, address: Address, scheme: Scheme) -> str:
    """Of a word, or the commonest among a phrase's own words; "" if there is none."""
    tags = (label_of(tree.at(word)) for word in _agreeing(tree, address, scheme, None))
    cases = Counter(_case_of_tag(tag, scheme) for tag in tags)
    return next((case for case, _ in cases.most_common() if case), "")


def case_fixes(
    tree: Tree, address: Address, case: str, scheme: Scheme, caret: bool = False
) -> list[RequireTag]:
    """The tags that put a word, or a phrase with all that agrees in it, into the case."""
    node, words = tree.at(address), []
    if isinstance(node, Leaf):
        words = [address]
    elif category(node.label) in (*scheme.case_phrases, *scheme.case_tags):
        words = list(_agreeing(tree, address, scheme, case_of(tree, address, scheme)))
    starts = {place.address: place.start for place in tree.locate() if place.start < place.end}
    if not words or words[0] not in starts:
        raise InputError("no word here takes a case: select a word, or a phrase such as an NP")
    tags = {starts[word]: label_of(tree.at(word)) for word in words}
    return [
        RequireTag(position, toggle_extensions(tag, [case], caret or "^" in tag, scheme.cases))
        for position, tag in tags.items()
        if _case_of_tag(tag, scheme) != case
    ]
