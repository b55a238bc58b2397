"""How accepted trees have analysed some words: the answer to "how did we annotate this before?"."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from parser_core.parsing.word_forms import plain_form
from parser_core.trees.fixes import Fix, Forbid, Require, RequireFunctionTags, RequireTag, contains
from parser_core.trees.labels import category, split_label, without_indices
from parser_core.trees.tree import Chain, Leaf, Span, Tree, build_tree
from parser_core.trees.wordless import bracket_names

_CONTEXT_WORDS = 3


@dataclass(frozen=True)
class Analysed:
    """The tags of some words, and the brackets that lie within them. Spans count from the first of the words."""

    tags: tuple[str, ...]
    chains: tuple[tuple[Span, Chain], ...]
    # The words before and after, in one case.
    context: tuple[Sequence[str], Sequence[str]] = field(compare=False)

    @classmethod
    def of(cls, tree: Tree, span: Span) -> "Analysed":
        (start, end), words = span, tree.words
        chains = {
            (inner[0] - start, inner[1] - start): tuple(map(without_indices, chain))
            for inner, chain in tree.chains(whole_labels=True).items()
            if contains(span, inner)
        }
        context = words[max(start - _CONTEXT_WORDS, 0) : start], words[end : end + _CONTEXT_WORDS]
        return cls(tuple(tree.tags[start:end]), tuple(sorted(chains.items())), context)

    def written(self, words: Sequence[str]) -> str:
        tree = build_tree(list(map(Leaf, self.tags, words)), dict(self.chains))
        return " ".join(map(str, tree.children))

    def fixes(self, tree: Tree, start: int) -> list[Fix]:
        """Those that give the words from `start` on this analysis, whatever else a re-decode changes."""
        span = (start, start + len(self.tags))
        pins = {(start + first, start + end): chain for (first, end), chain in self.chains}
        rivals = {span, *(inner for inner in tree.chains() if contains(span, inner))} - {(0, len(tree.words))}
        names = bracket_names((*inner, label) for inner, chain in pins.items() for label in chain)
        return [
            *(Forbid(*inner) for inner in sorted(rivals - pins.keys())),
            *(Require(*inner, *map(category, chain)) for inner, chain in pins.items()),
            *(RequireFunctionTags(name, split_label(label).function_tags) for name, label in names.items()),
            *(RequireTag(start + at, tag) for at, tag in enumerate(self.tags)),
        ]


def analyses_of(
    words: Sequence[str], trees: Iterable[Tree], form: Callable[[str], str]
) -> Iterator[Analysed]:
    """One for each occurrence. `form` takes a word's lemma off; capitals and styles of quotes do not count."""

    def compared(words: Sequence[str]) -> list[str]:
        return [plain_form(form(word)).casefold() for word in words]

    wanted = compared(words)
    for tree in trees:
        found = compared(tree.words)
        for start in range(len(found) - len(wanted) + 1):
            if found[start : start + len(wanted)] == wanted:
                yield Analysed.of(tree, (start, start + len(wanted)))
