"""What an edit did to indices, empty elements and function tags that the annotator should look at."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence

from parser_core.edits.links import IndexMark, marks
from parser_core.edits.notices import Notice
from parser_core.trees.labels import category, split_label, split_trace
from parser_core.trees.tree import Leaf, Located, Span, Tree
from parser_core.trees.wordless import label_of


def loss(text: str, lasts: bool = True, of_index: str = "") -> Notice:
    return Notice(text, lasts, is_loss=True, of_index=of_index)


def quote(words: Sequence[str]) -> str:
    shown = words if len(words) <= 5 else [*words[:2], "…", *words[-2:]]
    return f"“{' '.join(word[:40] for word in shown)}”"


def name_place(words: Sequence[str], span: Span) -> str:
    """Its words or, for the place of an empty element, the word before it."""
    start, end = span
    if start < end:
        return quote(words[start:end])
    return f"after {quote(words[start - 1 : start])}" if start else "at the start"


def describe(place: Located, words: Sequence[str]) -> str:
    """A node as a message names it: NP “the fence”, or its bracket text if it holds no words."""
    if place.start == place.end:
        return str(place.node)
    return f"{category(label_of(place.node))} {quote(words[place.start : place.end])}".strip()


def losses(before: Tree, after: Tree, function_tags: bool = True) -> list[Notice]:
    """One notice for each index, empty element or function tag that was dropped or had to move."""
    if before == after:
        return []
    notices = [*index_losses(before, after), *_empty_elements(before, after)]
    notices += _function_tags(before, after) if function_tags else ()
    return list(dict.fromkeys(notices))


def index_losses(
    before: Tree, after: Tree, only: Container[str] | None = None, intended: bool = False
) -> Iterator[Notice]:
    """An `intended` loss is told once. A trace that it leaves without an antecedent still needs looking at."""

    def site(mark: IndexMark, words: list[str]) -> list[str]:
        return words[mark.place.start : mark.place.end]

    old_marks = [
        mark for mark in marks(before) if mark.kind != "trace" and (only is None or mark.index in only)
    ]
    if not old_marks:
        return
    old_words, new_words, new_marks = before.words, after.words, marks(after)
    unclaimed, displaced = list(new_marks), []
    for mark in old_marks:
        same = [
            new for new in unclaimed if new[:2] == mark[:2] and site(new, new_words) == site(mark, old_words)
        ]
        if same:
            unclaimed.remove(same[0])
        else:
            displaced.append(mark)
    for mark in displaced:
        name = f"{'Gap index' if mark.kind == 'gap' else 'Index'} {mark.index}"
        heir = next((new for new in unclaimed if new[:2] == mark[:2]), None)
        if heir is None:
            traces = [new.place.node for new in new_marks if new[:2] == (mark.index, "trace")]
            orphaned = traces and not any(new[:2] == (mark.index, "label") for new in new_marks)
            gone = f"{name} is gone from {describe(mark.place, old_words)}"
            if orphaned:
                yield loss(f"{gone}, so {traces[0]} has no antecedent.", of_index=mark.index)
            else:
                yield loss(f"{gone}.", not intended, mark.index)
        else:
            unclaimed.remove(heir)
            if old_words == new_words:
                source, target = describe(mark.place, old_words), describe(heir.place, new_words)
                yield loss(f"{name} moved from {source} to {target}.", not intended, mark.index)


def _homes(tree: Tree) -> list[tuple[Leaf, Located]]:
    """Each empty element with the lowest bracket above it that holds words."""
    places = {place.address: place for place in tree.locate()}
    homes = []
    for address, place in places.items():
        if isinstance(place.node, Leaf) and place.start == place.end and place.node.is_empty_element:
            while address and places[address].start == places[address].end:
                address = address[:-1]
            homes.append((place.node, places[address]))
    return homes


def _empty_elements(before: Tree, after: Tree) -> Iterator[Notice]:
    old, new = _homes(before), _homes(after)
    if [leaf for leaf, _ in old] != [leaf for leaf, _ in new]:
        kinds = [Counter(split_trace(leaf.text)[0] for leaf, _ in homes) for homes in (old, new)]
        yield from (loss(f"The empty element {kind} is gone.") for kind in kinds[0] - kinds[1])
        return
    for (leaf, was), (_, now) in zip(old, new, strict=True):
        if was[2:] != now[2:] and category(label_of(was.node)) != category(label_of(now.node)):
            source, target = describe(was, before.words), describe(now, after.words)
            yield loss(f"The empty element {leaf.text} moved from {source} to {target}.")


def _function_tags(before: Tree, after: Tree) -> Iterator[Notice]:
    def borne(tree: Tree) -> list[tuple[str, int, int, str]]:
        return [
            (tag, start, end, category(label))
            for start, end, label in tree.labelled_brackets()
            for tag in split_label(label).function_tags
        ]

    old, new = borne(before), borne(after)
    missing = Counter(tag for tag, *_ in old) - Counter(tag for tag, *_ in new)
    remaining = {carrier[:3] for carrier in new}
    for tag, start, end, name in old:
        if missing[tag] > 0 and (tag, start, end) not in remaining:
            missing[tag] -= 1
            yield function_tag_gone(tag, name, before.words[start:end])


def function_tag_gone(tag: str, name: str, words: Sequence[str]) -> Notice:
    return loss(f"The function tag {tag} is gone from {name} {quote(words)}.")
