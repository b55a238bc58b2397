"""All that is shown besides the tree itself, in any view."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field

from parser_core.corpus.comments import Comments, open_threads
from parser_core.trees.tree import Address, Span
from parser_core.trees.wordless import NodeName

DOUBTFUL_BELOW = 0.8


@dataclass(frozen=True)
class Mark:
    """A note on a span of words: a ban, a difference, a search result. `colour` names a Theme field."""

    start: int
    end: int
    text: str
    colour: str = "doubt"
    strong: bool = False


def comment_marks(comments: Comments) -> list[Mark]:
    """One for each open thread that is on a bracket."""
    firsts = [thread[0] for thread in open_threads(comments)]
    return [
        Mark(*each.bracket[:2], f"✎ {textwrap.shorten(each.text, 36, placeholder='…')}")
        for each in firsts
        if each.bracket
    ]


@dataclass
class Look:
    predicted: bool = False
    shows_tags: bool = True
    pinned: frozenset[Span] = frozenset()
    pinned_tags: frozenset[int] = frozenset()
    changed: frozenset[Span] = frozenset()
    changed_tags: frozenset[int] = frozenset()
    changed_nodes: frozenset[Address] = frozenset()  # where a span cannot tell wordless ones apart
    changed_function_tags: frozenset[Address] = frozenset()
    ghosts: tuple[NodeName, ...] = ()  # brackets that have just gone
    ghost_strength: float = 1.0
    confidence: Mapping[Span, float] = field(default_factory=dict)
    # In a word's tag, and in all of a bracket's function tags or its having none.
    label_confidence: Mapping[Address, float] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)  # the scheme's, by label or tag
    # Wordless subtrees. In `pinned` and `changed`, the span (3, 3) stands for those after three words.
    proposed: frozenset[Span] = frozenset()
    empty_confidence: Mapping[Address, float] = field(default_factory=dict)  # by each one's top node
    selected: frozenset[Address] = frozenset()
    selected_span: Span | None = None
    selected_words: bool = False  # the span is what is selected, not only what the selection covers
    held: frozenset[Address] = frozenset()
    level: int = 0
