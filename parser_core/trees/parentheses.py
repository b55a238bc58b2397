"""Matched parentheses as sisters: no bracket holds one of a pair without the other."""

from collections.abc import Collection, Mapping, Sequence

from parser_core.trees.fixes import Fix, Forbid, Require, crosses
from parser_core.trees.tree import Chain, Span, Tree, build_tree, unescape_word

Pair = tuple[int, int]  # the positions of an opening parenthesis and of its closing one

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# Only Penn's tags say that a parenthesis belongs in the tree as it does there, and is not part of a smiley.
_TAGS = frozenset({"-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"})


def matched_pairs(words: Sequence[str], tags: Sequence[str]) -> list[Pair]:
    """Inner pairs first."""
    pairs: list[Pair] = []
    waiting: list[tuple[int, str]] = []
    for position in (at for at, tag in enumerate(tags) if tag in _TAGS):
        word = unescape_word(words[position])
        if word in _CLOSERS:
            waiting.append((position, _CLOSERS[word]))
        elif waiting and waiting[-1][1] == word:
            pairs.append((waiting.pop()[0], position))
    return pairs


def _parts(span: Span, pair: Pair) -> bool:
    return (span[0] <= pair[0] < span[1]) != (span[0] <= pair[1] < span[1])


def are_sisters(pair: Pair, spans: Collection[Span]) -> bool:
    return not any(_parts(span, pair) for span in spans)


def with_sister_parentheses(tree: Tree, fixes: Sequence[Fix] = (), previous: Tree | None = None) -> Tree:
    """A parser's tree with each pair made sisters, unless a pin or the `previous` tree parts it."""
    leaves = tree.word_leaves()
    pairs = matched_pairs([leaf.word for leaf in leaves], [leaf.tag for leaf in leaves])
    if not pairs:
        return tree
    pinned = {fix.span for fix in fixes if isinstance(fix, Require)}
    decided = pinned | set(previous.chains() if previous else ())
    chains = before = tree.chains(whole_labels=True)
    for pair in pairs:
        if are_sisters(pair, decided):
            chains = _joined(pair, chains, {fix.span for fix in fixes if isinstance(fix, Forbid)})
    return tree if chains == before else build_tree(leaves, chains)


def _joined(pair: Pair, chains: Mapping[Span, Chain], banned: Collection[Span]) -> dict[Span, Chain]:
    joined = {span: chain for span, chain in chains.items() if not _parts(span, pair)}
    for span in sorted(chains.keys() - joined.keys(), key=lambda span: (span[1] - span[0], span)):
        start, end = moved = _moved(span, pair)
        if start < end and moved not in banned and not any(crosses(moved, other) for other in joined):
            joined.setdefault(moved, chains[span])
    return joined


def _moved(span: Span, pair: Pair) -> Span:
    """A bracket lets go of a parenthesis that it only just reaches. Otherwise it takes in the other one."""
    (start, end), (opening, closing) = span, pair
    if start <= opening:
        if end == opening + 1:
            return start, opening
        return (start + 1, end) if start == opening and end < closing else (start, closing + 1)
    if end == closing + 1:
        return start, closing
    return (closing + 1, end) if start == closing else (opening, end)
