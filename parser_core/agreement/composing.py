"""The tree that takes a side of each decision."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from parser_core.agreement.alignment import Extents, position_of, span_over, words_at
from parser_core.agreement.pairing import Pairing
from parser_core.agreement.sides import Insert, Side, unindexed
from parser_core.agreement.wordless_pairs import IndexUse, InSlot, Name, Target, parts_of
from parser_core.edits.working_tree import Gap, Node, WorkingTree
from parser_core.trees.correspondence import overlap
from parser_core.trees.fixes import contains, crosses
from parser_core.trees.labels import category, split_label
from parser_core.trees.tree import Chain, Leaf, Span, Tree, build_tree
from parser_core.trees.wordless import NodeName


def _heir(name: NodeName, candidates: Iterable[Name]) -> Name | None:
    """The bracket that has taken the place of one that is gone: over the same words, or its namesake over most."""

    def share(other: NodeName) -> float:
        alike = other.category == name.category or (other[:2] == name[:2] and other.category != "")
        return alike * overlap(name, other)

    brackets = [other for other in candidates if isinstance(other, NodeName) and share(other) > 0]
    return max(brackets, key=share, default=None)


class Composition:
    """`sides` has one for each decision. Where it is None, the parser's `decoded` tree is followed, or else A."""

    def __init__(self, pairing: Pairing, sides: Sequence[int | None], decoded: Tree | None = None) -> None:
        self._pairing, self._decoded = pairing, decoded
        self._chosen = dict(zip(pairing.decisions, sides, strict=True))
        self._run_sides = {
            run: side or 0
            for each, side in self._chosen.items()
            if each.kind == "words"
            for run in each.words
        }
        self._leaves = self._words()
        self.extents: Extents = list(self._leaves)
        self.orphans: list[str] = []  # the empty elements whose antecedent was not taken
        self._nodes: dict[Name, Node] = {}
        self._slot_sides: dict[int, int] = {}
        if decoded is None and not any(sides):
            self.tree = pairing.sides[0].tree
            return
        working = WorkingTree(self._skeleton())
        names = Side(working.tree(), self.extents).names
        self._nodes = {names[node.address]: node for node in working.root.walk() if node.address in names}
        self._insert(working)
        self._link()
        self.tree = working.tree()
        top = self.tree.children[0]
        if not pairing.sides[0].wrappers and len(self.tree.children) == 1 and isinstance(top, Tree):
            self.tree = top

    def _words(self) -> dict[Span, Leaf]:
        def side_at(extent: Span) -> int:
            return next((side for run, side in self._run_sides.items() if contains(run, extent)), 0)

        sides = self._pairing.sides
        leaves = {
            extent: leaf
            for at, side in enumerate(sides)
            for extent, leaf in side.leaves.items()
            if side_at(extent) == at
        }
        extents = sorted(leaves)
        for decision, side in self._chosen.items():
            if decision.kind == "tag":
                leaf, tag = leaves[decision.span], sides[side or 0].leaves[decision.span].tag
                if side is None and self._decoded:
                    tag = self._decoded.tags[extents.index(decision.span)]
                leaves[decision.span] = leaf if tag == leaf.tag else replace(leaf, tag=tag, text=leaf.word)
        return {extent: leaves[extent] for extent in extents}

    def _brackets(self) -> dict[Span, Chain]:
        sides, labels = self._pairing.sides, dict(self._pairing.sides[0].labels)
        still_open = []
        for decision, side in self._chosen.items():
            if decision.kind == "brackets" and side is None and self._decoded:
                still_open.append(decision)
            if decision.kind != "antecedent":
                labels |= {span: sides[side or 0].labels.get(span, ()) for span in decision.brackets}
        disputed = {span for decision in still_open for span in decision.brackets}
        labels = {span: chain for span, chain in labels.items() if chain and span not in disputed}
        for words, chain in self._decoded.chains(whole_labels=True).items() if self._decoded else ():
            span = span_over(words, self.extents)
            # The parser may find a third way, but only where the annotators still disagree.
            room = any(contains(each.span, span) and len(each.brackets) > 1 for each in still_open)
            is_wanted = (room or span in disputed) and span not in labels
            if is_wanted and not any(crosses(span, it) for it in labels):
                alike = (side for side in sides if side.chains.get(span) == tuple(map(category, chain)))
                labels[span] = next((side.labels[span] for side in alike), tuple(map(unindexed, chain)))
        return labels

    def _skeleton(self) -> Tree:
        chains = {words_at(span, self.extents): chain for span, chain in self._brackets().items()}
        *outer, inner = self._pairing.sides[0].wrappers or [""]
        tree = build_tree(list(self._leaves.values()), chains, inner)
        for label in reversed(outer):
            tree = Tree(label, (tree,))
        return tree

    def _insert(self, working: WorkingTree) -> None:
        chosen = {each.slot: side or 0 for each, side in self._chosen.items() if each.slot is not None}
        for at, slot in enumerate(self._pairing.slots):
            sides = [chosen[at]] if at in chosen else [0, 1]
            if inserts := {side: insert for side in sides if (insert := slot.inserts[side])}:
                shape = inserts[min(inserts)].shape
                root = working.insert(self._gap(working, inserts), shape)
                self._slot_sides[at] = min(inserts)
                for node, part in zip(root.walk(), parts_of(shape).values(), strict=True):
                    self._nodes[InSlot(at, part)] = node

    def _gap(self, working: WorkingTree, inserts: dict[int, Insert]) -> Gap:
        """Among the words of the side whose words were taken, and in the lowest parent that is there."""
        points = [insert.point for insert in inserts.values()]
        around = (side for run, side in self._run_sides.items() if contains(run, (min(points), max(points))))
        position = position_of(inserts.get(next(around, 0), inserts[min(inserts)]).point, self.extents)
        parents = [gap.parent for gap in working.gaps(position)]
        open_to = {name: node for name, node in self._nodes.items() if node in parents}
        exact, heirs, above = [], [], []
        for side, insert in inserts.items():
            if not insert.ancestors:
                exact += [node for node in parents if node.is_wrapper][-1:]
                continue
            exact += [open_to[name] for name in insert.ancestors[:1] if name in open_to]
            new = [name for name in open_to if name not in self._pairing.indices[side].places]
            heirs += [open_to[name] for name in [_heir(insert.ancestors[0], new)] if name]
            above += [open_to[name] for name in insert.ancestors if name in open_to]
        inside = [node for node in parents if node.start < position < node.end]
        top = [node for node in parents if not node.is_wrapper][:1] or parents
        return Gap(max(exact or heirs or above or inside or top, key=parents.index), position)

    def _targets(self, source: IndexUse) -> list[tuple[int, Target]]:
        """What the node is linked to, by side, in order of preference. Nothing if it has no index."""
        indices = self._pairing.indices
        sides = [side or 0 for each, side in self._chosen.items() if each.source == source] or [0, 1]
        if len(sides) > 1 and isinstance(source.name, InSlot):
            own = self._slot_sides[source.name.slot]
            sides = [own, 1 - own] if source in indices[own].targets else []
        return [(side, indices[side].targets[source]) for side in sides if source in indices[side].targets]

    def _antecedent(self, targets: list[tuple[int, Target]]) -> Name | None:
        side, first = targets[0]
        if present := [target.name for _, target in targets if target.name in self._nodes]:
            return present[0]
        if not isinstance(first.name, NodeName):
            return None
        new = [name for name in self._nodes if name not in self._pairing.indices[side].places]
        return _heir(first.name, new) or _heir(first.name, self._nodes)

    def _link(self) -> None:
        """A's antecedents keep their numbers."""
        ours, theirs = self._pairing.indices
        numbers = {
            (target.name or source, target.by_gap): target.number for source, target in ours.targets.items()
        }
        free = (str(number) for number in count(1) if str(number) not in numbers.values())
        sources = [source for source in ours.targets | theirs.targets if source.name in self._nodes]
        # Labels that share an index come first, since a trace may point at either of them.
        for source in sorted(sources, key=lambda source: source.kind != "coindex"):
            if not (targets := self._targets(source)):
                continue
            node, wanted, name = self._nodes[source.name], targets[0][1], self._antecedent(targets)
            if wanted.name and name in (None, source.name):
                self.orphans += [node.text] if node.is_empty_element and node.text else []
                continue
            part = "gap_index" if wanted.by_gap else "index"
            number = name and getattr(split_label(self._nodes[name].label), part)
            inherited = wanted.name if wanted.name not in self._nodes else name
            number = number or numbers.get((inherited or source, wanted.by_gap)) or next(free)
            if name:
                _set_index(self._nodes[name], part, number)
            if source.kind == "trace":
                node.text = f"{node.text}-{number}"
            else:
                _set_index(node, "gap_index" if source.kind == "gap" else "index", number)


def _set_index(node: Node, part: str, number: str) -> None:
    label = split_label(node.label)
    node.label = str(label._replace(index=number) if part == "index" else label._replace(gap_index=number))
