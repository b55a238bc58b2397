"""A wh-phrase and its trace come and go together."""

from collections.abc import Iterator, Sequence

from parser_core.edits.fixing import Edit, in_step
from parser_core.edits.graft import with_category
from parser_core.edits.labels import indexes_labels, without_lone_indices
from parser_core.edits.losses import name_place
from parser_core.edits.notices import Notice
from parser_core.edits.working_tree import Gap, Node, WorkingTree, indices_of
from parser_core.trees.fixes import RequireEmpty, empty_pins, resolve
from parser_core.trees.labels import split_label, split_trace
from parser_core.trees.scheme import Scheme
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import name_wordless

WH_CLAUSES = ("SBAR", "SBARQ", "CP")


def with_wh_partners(
    before: Tree, edit: Edit, scheme: Scheme, proposing: bool = False, examples: Sequence[Tree] = ()
) -> Edit:
    """The edit, with the partner of each wh-phrase or trace that it makes, removes or relabels.

    While the parser is `proposing` empty elements, the trace of a wh-phrase over words is left to it.
    An index is written as in the `examples`.
    """
    if not edit.by_hand or before.words != edit.tree.words:
        return edit
    old, new = _WhPairs(before, scheme), _WhPairs(edit.tree, scheme, [*examples, before])
    focus = None if edit.focus is None else new.working.at(edit.focus)
    # The parser proposes no trace in a clause where an empty element has been decided.
    pinned = [fix.position for fix in edit.fixes if isinstance(fix, RequireEmpty)] if proposing else None
    done = [*new.drop_widowed(old), *new.pair_newcomers(old, pinned), *new.follow_categories(old)]
    if not done:
        return edit
    tree = without_lone_indices(new.working.tree(), new.freed)
    # That the partner's index has gone too is no news.
    paired = {split_label(phrase.label).index for phrase in old.bound.values()} | new.freed
    others = [notice for notice in edit.notices if notice.of_index not in paired]
    notices = (*others, *(Notice(text, lasts=False) for text in done))
    address = focus.address if focus and focus in new.working.root.walk() else None
    fixes = resolve([*in_step(tree, edit.fixes), *empty_pins(tree, new.emptied)])[0]
    return edit._replace(tree=tree, fixes=tuple(fixes), notices=notices, focus=address)


class _WhPairs:
    def __init__(self, tree: Tree, scheme: Scheme, examples: Sequence[Tree] = ()) -> None:
        self.working, self._scheme, self._examples = WorkingTree(tree), scheme, examples
        self._words = tree.words
        nodes, kinds = list(self.working.root.walk()), scheme.wh_traces
        self.phrases = [
            node
            for node in nodes
            if node.category in kinds
            and node.parent
            and node.parent.category not in kinds
            and not (node.text and node.has_words)
        ]
        self.traces = [
            node
            for node in nodes
            if node.is_empty_element and split_trace(node.text or "")[0] == scheme.wh_trace
        ]
        by_index = {split_label(phrase.label).index: phrase for phrase in self.phrases}
        self.bound = {
            trace: by_index[index] for trace in self.traces for index in _indices(trace) if index in by_index
        }
        self.freed: set[str] = set()  # indices
        self.emptied: list[int] = []  # positions

    def drop_widowed(self, old: "_WhPairs") -> Iterator[str]:
        """A wh-phrase over words stays when its trace goes: the trace may be wanted elsewhere."""
        if len(self.phrases) < len(old.phrases):
            places = {trace.start for trace in old.bound}
            # The trace of a topic or a quotation may stand in the same place.
            others = {index for trace in old.traces if trace not in old.bound for index in _indices(trace)}
            unbound = [it for it in self.traces if it not in self.bound and others.isdisjoint(_indices(it))]
            yield from [self._remove(it) for it in unbound if it.start in places]
        elif len(self.traces) < len(old.traces):
            places = {phrase.start for phrase in old.bound.values() if not phrase.has_words}
            yield from [self._remove(it) for it in self._unbound() if it.start in places and not it.has_words]

    def pair_newcomers(self, old: "_WhPairs", pinned: Sequence[int] | None) -> Iterator[str]:
        """`pinned` is None where the parser proposes nothing."""
        loose = [trace for trace in self.traces if not _indices(trace)]
        if len(self.phrases) > len(old.phrases):
            known = {(phrase.start, phrase.end) for phrase in old.phrases}
            for phrase in self._unbound():
                clause = _clause_after(phrase)
                if not clause or (phrase.start, phrase.end) in known:
                    continue
                is_unproposed = pinned is None or any(phrase.start <= at <= clause.end for at in pinned)
                if is_unproposed or not phrase.has_words:
                    inside = [trace for trace in loose if trace in clause.walk()]
                    yield self._link(inside[0] if inside else self._new_trace(phrase, clause), phrase)
        elif len(self.traces) > len(old.traces):
            known_places = {trace.start for trace in old.traces}
            for trace in loose:
                if trace.start not in known_places and (found := self._phrase_for(trace)):
                    yield self._link(trace, found)

    def follow_categories(self, old: "_WhPairs") -> Iterator[str]:
        by_place = {trace.start: phrase.category for trace, phrase in old.bound.items()}
        # The traces of several phrases may stand in one place.
        by_pair = {(trace.start, phrase.start): phrase.category for trace, phrase in old.bound.items()}
        for trace, phrase in self.bound.items():
            was = by_pair.get((trace.start, phrase.start)) or by_place.get(trace.start, phrase.category)
            if was != phrase.category and trace.carrier.label != "-NONE-":
                name = self._scheme.wh_traces[phrase.category]
                trace.carrier.label = with_category(trace.carrier.label, name)
                yield f"Its trace is now {trace.carrier.category}."

    def _unbound(self) -> list[Node]:
        return [phrase for phrase in self.phrases if not split_label(phrase.label).index]

    def _named(self, node: Node) -> str:
        return f"{name_wordless(node.frozen())} {name_place(self._words, (node.start, node.end))}"

    def _remove(self, node: Node) -> str:
        self.freed.update(_indices(node))
        self.emptied.append(node.start)
        while node.parent and len(node.parent.children) == 1:
            node = node.parent
        self.working.remove(node)
        return f"{self._named(node)} went with it."

    def _link(self, trace: Node, phrase: Node) -> str:
        self.working.link(trace, phrase, indexes_labels(self._examples))
        return f"{phrase.label} has the trace {self._named(trace.carrier)}."

    def _empty(self, label: str, text: str) -> Tree | Leaf:
        return Leaf(label, text) if self._scheme.historical else Tree(label, (Leaf("-NONE-", text),))

    def _new_trace(self, phrase: Node, clause: Node) -> Node:
        label = self._scheme.wh_traces[phrase.category]
        if label == "NP" and not _has_subject(clause):
            verb = next((child for child in clause.children if child.category == "VP"), clause)
            label, gap = "NP-SBJ", Gap(clause, verb.start)
        elif self._scheme.historical:  # It puts a trace first in its clause.
            label, gap = "NP-OB1" if label == "NP" else label, Gap(clause, clause.start)
        else:
            gap = _place_in_predicate(clause, is_argument=label in ("NP", "ADJP"))
        return self.working.insert(gap, self._empty(label, self._scheme.wh_trace)).empty_elements()[0]

    def _phrase_for(self, trace: Node) -> Node | None:
        """The nearest wh-phrase above that has no trace. A relative clause without any gets an empty one."""
        clause = trace.carrier
        while (parent := clause.parent) and parent.category not in WH_CLAUSES:
            clause = parent
        kinds = [kind for kind, name in self._scheme.wh_traces.items() if name == trace.carrier.category]
        if parent is None or not kinds:
            return None
        if present := [phrase for phrase in self.phrases if phrase.parent is parent]:
            return present[0] if present[0] in self._unbound() else None
        if not (parent.parent and parent.parent.category.startswith("N") and clause.has_words):
            return None
        for zero in [child for child in parent.children if (child.label, child.text) == ("-NONE-", "0")]:
            self.working.remove(zero)
        return self.working.insert(Gap(parent, parent.start), self._empty(kinds[0], "0"), parent.children[0])


def _indices(node: Node) -> list[str]:
    return indices_of(node) or indices_of(node.carrier)


def _clause_after(phrase: Node) -> Node | None:
    if not phrase.parent or phrase.parent.category not in WH_CLAUSES:
        return None
    later = phrase.parent.children[phrase.parent.children.index(phrase) + 1 :]
    return next((node for node in reversed(later) if node.text is None and node.has_words), None)


def _has_subject(clause: Node) -> bool:
    """In a treebank without function tags, any NP before the VP is one."""
    names = [child.category for child in clause.children]
    is_tagged = any("SBJ" in split_label(child.label).function_tags for child in clause.children)
    return is_tagged or ("VP" in names and "NP" in names[: names.index("VP")])


def _place_in_predicate(clause: Node, is_argument: bool) -> Gap:
    """For an argument, after a stranded preposition or the lowest verb. Otherwise last in that verb's phrase."""
    lowest = clause
    while below := [
        child
        for at, child in enumerate(lowest.children)
        if child.has_words and (child.category == "VP" or (is_argument and (at, child.category) == (1, "S")))
    ]:
        lowest = below[0]
    if not is_argument or lowest is clause:
        return Gap(lowest, lowest.end)
    stranded = [it for it in lowest.walk() if it.category == "PP" and len(it.children) == 1 and it.has_words]
    if stranded:
        return Gap(stranded[0], stranded[0].end)
    verb = next((child for child in lowest.children if child.text and child.has_words), lowest)
    return Gap(lowest, verb.end)
