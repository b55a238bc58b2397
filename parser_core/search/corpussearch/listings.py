"""The lists that a command file can ask for in place of sentences: a lexicon, and local frames."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from parser_core.search.corpussearch.labels import Labels
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import label_of


def lexicon(trees: Iterable[Tree], tags: Labels, words: Labels) -> Iterator[str]:
    """A line for each word in any case: its spellings, its count, and its tags with theirs."""
    entries: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in (leaf for tree in trees for leaf in tree.word_leaves()):
        if tags.include(leaf.tag) and words.include(leaf.word):
            entries[leaf.word.casefold()].append(leaf)
    for _, leaves in sorted(entries.items()):
        counts = " ".join(f"[{tag} {count}]" for tag, count in Counter(it.tag for it in leaves).most_common())
        yield f"{' '.join(dict.fromkeys(leaf.word for leaf in leaves))} {len(leaves)}: {counts}"


def frames(trees: Iterable[Tree], tags: Labels, words: Labels, ignored: Labels) -> Iterator[str]:
    """A line for each row of sisters in which such a word stands, after its count, the commonest first."""
    counts: Counter[str] = Counter()
    for node in (place.node for tree in trees for place in tree.locate() if isinstance(place.node, Tree)):
        sisters = [child for child in node.children if not ignored.include(label_of(child))]
        for word in sisters:
            if isinstance(word, Leaf) and tags.include(word.tag) and words.include(word.word):
                counts[" ".join(str(word) if each is word else label_of(each) for each in sisters)] += 1
    yield from (f"{count}: {frame}" for frame, count in counts.most_common())
