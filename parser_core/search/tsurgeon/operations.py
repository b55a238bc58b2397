"""Tsurgeon's operations: reading one, and what it does to the nodes of a match."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import ClassVar

from parser_core.basics.errors import InputError
from parser_core.search.errors import PatternError
from parser_core.search.matching.expressions import BETWEEN_SLASHES, Expression
from parser_core.search.scanner import Scanner
from parser_core.search.surgery.nodes import FOOT, LooseNode, Patient


@dataclass
class Bound:
    """One match: its tree, and what its names and variables stand for."""

    patient: Patient
    nodes: dict[str, LooseNode]
    variables: dict[str, str]

    def __getitem__(self, name: str) -> LooseNode:
        if name not in self.nodes:
            raise InputError(f"this match has no node {name}: start the operation with “if exists {name}”")
        return self.nodes[name]


Operation = Callable[[Bound], object]
_Source = Callable[[Bound], LooseNode]
_Position = Callable[[Bound], tuple[LooseNode, int]]

_WORD = r"[^\s()\[\]]+"
_TREE_NODE = re.compile(r"((?:\\.|[^=])*?)(@?)(?:=([^=@]+)(@?))?")
_PIECE = re.compile(r"\\(?P<escaped>.)|\$(?P<group>\d+|\{\w+\})|=\{(?P<node>\w+)\}|%\{(?P<variable>\w+)\}|.")


class OperationReader(Scanner):
    """Reads the operations of one rule. `used` collects the pattern's names and variables that they need."""

    def __init__(self, names: Iterable[str], variables: Iterable[str]) -> None:
        self._known = {*names, *(f"%{name}" for name in variables)}
        self._of_pattern = frozenset(self._known)
        self.used: list[str] = []

    def read(self, text: str) -> Operation:
        """One line. A fault raises PatternError, with its column."""
        self.text, self.at = text, 0
        try:
            operation = self._operation()
        except RecursionError:
            raise PatternError("it is nested too deeply") from None
        if not self.sees("$"):
            raise self.fault(
                f"cannot read {text[self.at :].strip()[:20]!r}: each operation needs its own line"
            )
        return operation

    def _use(self, name: str, offset: int) -> str:
        if name not in self._known:
            kind = f"variable {name[1:]}" if name.startswith("%") else f"node named {name}"
            raise self.fault(f"the pattern has no {kind}", offset)
        self.used += [name] if name in self._of_pattern and name not in self.used else []
        return name

    def _name(self) -> str:
        found = self.need(_WORD, "the name of a node")
        return self._use(found[0], found.start())

    def _names(self) -> list[str]:
        names = [self._name()]
        while self.sees(_WORD):
            names.append(self._name())
        return names

    def _operation(self) -> Operation:
        if self.sees(r"\["):
            steps = []
            while self.take(r"\["):
                steps.append(self._operation())
                self.need(r"\]", "a closing ]")
            return lambda bound: [step(bound) for step in steps]
        if condition := self.take(r"if\s+(not\s+)?exists\s"):
            name, step = self._name(), self._operation()
            return lambda bound: (name in bound.nodes) != bool(condition[1]) and step(bound)
        keyword = self.need(_WORD, "an operation")
        if keyword[0] not in self.KEYWORDS:
            cause = f"{keyword[0]} is not an operation; they are {', '.join(self.KEYWORDS)}"
            raise self.fault(cause, keyword.start())
        return self.KEYWORDS[keyword[0]](self)

    # Trees and positions

    def _tree(self, with_foot: bool) -> LooseNode:
        opener = self.take(r"\(")
        token = self.take(r"(?:\\.|[^\s()])+" if not opener or not self.sees(r"\(") else "")
        parts = _TREE_NODE.fullmatch(token[0]) if token else None
        if token is None or parts is None:
            raise self.fault(r"a label must stand here; in one, an equals sign is written \=")
        label, is_foot = re.sub(r"\\([@=\\])", r"\1", parts[1]), parts[2] or parts[4]
        names = (*([parts[3]] if parts[3] else []), *([FOOT] if is_foot and with_foot else []))
        self._known.update(names)
        node = LooseNode(label + (is_foot if is_foot and not with_foot else ""), names=names)
        while opener and not self.take(r"\)"):
            if self.sees("$"):
                raise self.fault("the closing ) of this ( is missing", opener.start())
            node.adopt([self._tree(with_foot)])
        node.is_word = not node.children and FOOT not in names
        return node

    def _auxiliary(self, foot_has_label: bool = True) -> LooseNode:
        start = self.need(r"(?=\()", "a tree with a foot, such as (VP (RB not) VP@),").start()
        tree = self._tree(with_foot=True)
        feet = [node for node, _ in tree.walk() if FOOT in node.names]
        if len(feet) != 1 or feet[0].children:
            raise self.fault("the tree needs exactly one foot: a leaf that ends in @", start)
        if foot_has_label and not feet[0].label:
            raise self.fault("the foot needs a label here, as in NP@", start)
        return tree

    def _source(self) -> _Source:
        """A new copy of a tree or of a named node."""
        if self.sees(r"\("):
            tree = self._tree(with_foot=False)
            return lambda bound: tree.copy(bound.nodes)
        name = self._name()
        return lambda bound: bound[name].copy({})

    def _position(self) -> _Position:
        symbol = self.need(r"\$[+-]|>-?\d{1,9}", "a position ($+, $-, >1 or >-1, then a name)")[0]
        name = self._name()

        def find(bound: Bound) -> tuple[LooseNode, int]:
            if symbol.startswith("$"):
                parent, at = bound[name].place()
                return parent, at + (symbol == "$-")
            number, count = int(symbol[1:]), len(bound[name].children)
            if abs(number) > count + 1:
                raise InputError(f"{name} has too few children for the position {symbol}")
            return bound[name], max(number - 1, 0) if number >= 0 else count + 1 + number

        return find

    # The operations

    def _delete(self, remove: Callable[[LooseNode], object] = LooseNode.delete) -> Operation:
        names = self._names()
        return lambda bound: [remove(bound[name]) for name in names]

    def _excise(self) -> Operation:
        top, bottom = self._name(), self._name()

        def excise(bound: Bound) -> None:
            if not bound[bottom].lies_in(bound[top]):
                raise InputError(f"{top} neither is nor dominates {bottom}")
            bound[top].give_way_to(bound[bottom].children)

        return excise

    def _insert(self) -> Operation:
        source, position = self._source(), self._position()

        def insert(bound: Bound) -> None:
            parent, at = position(bound)
            parent.adopt([source(bound)], at)

        return insert

    def _move(self, prune: bool = False) -> Operation:
        name, position = self._name(), self._position()

        def move(bound: Bound) -> None:
            node, left = bound[name], bound[name].parent
            node.delete()
            parent, at = position(bound)
            if parent.lies_in(node):
                raise InputError(f"{name} cannot be moved into itself")
            parent.adopt([node], at)
            if prune and left and not left.children:
                left.prune()

        return move

    def _replace(self) -> Operation:
        name, sources = self._name(), [self._source()]
        while self.sees(rf"\(|{_WORD}"):
            sources.append(self._source())
        return lambda bound: bound[name].give_way_to([source(bound) for source in sources])

    def _create_subtree(self) -> Operation:
        if self.sees(r"\("):
            tree = self._auxiliary()
        else:
            tree = self._tree(with_foot=True)
            tree.names, tree.is_word = (*tree.names, FOOT), False
        first = self._name()
        last = self._name() if self.sees(_WORD) else first

        def create(bound: Bound) -> None:
            sisters, root = bound[first].sisters_to(bound[last]), tree.copy(bound.nodes)
            sisters[0].give_way_to([root])
            bound[FOOT].adopt(sisters)

        return create

    def _adjoin(self, keeps: str = "") -> Operation:
        """The target `keeps` its label and its name as the new tree's "root" or "foot", or it goes."""
        tree, name = self._auxiliary(foot_has_label=keeps != "foot"), self._name()

        def adjoin(bound: Bound) -> None:
            target, root = bound[name], tree.copy(bound.nodes)
            foot = bound[FOOT]
            if keeps and foot is root:
                return
            if keeps == "root":
                foot.adopt(target.children)
                target.adopt(root.children)
                bound.nodes.update(dict.fromkeys(tree.names, target))
            elif keeps == "foot":
                target.give_way_to([root])
                foot.give_way_to([target])
                bound.nodes.update({each: target for each, node in bound.nodes.items() if node is foot})
            else:
                target.give_way_to([root])
                foot.adopt(target.children)

        return adjoin

    def _coindex(self) -> Operation:
        names = self._names()

        def coindex(bound: Bound) -> None:
            index = bound.patient.fresh_index()
            for name in names:
                bound[name].label += f"-{index}"

        return coindex

    def _relabel(self) -> Operation:
        name, new_label = self._name(), self._new_label()

        def relabel(bound: Bound) -> None:
            bound[name].label = new_label(bound[name].label, bound)

        return relabel

    def _new_label(self) -> Callable[[str, Bound], str]:
        """A plain or quoted label, or /expression/replacement/."""
        if found := self.take(rf"/({BETWEEN_SLASHES})/({BETWEEN_SLASHES})/(?![^\s\]])"):
            expression = Expression(found[1], found.start(1) + 1, java=True)
            pieces = [self._piece(piece, expression) for piece in _PIECE.finditer(self.text, *found.span(2))]
            return lambda label, bound: expression.replace_all(
                label, lambda groups: "".join(piece(groups, bound) for piece in pieces)
            )
        quoted = rf"/({BETWEEN_SLASHES})/|\|((?:\\.|[^|\\])*)\|"
        found = self.need(rf"{quoted}|(?!/)({_WORD})", "a label, /a label/ or /expression/replacement/")
        if re.search(r"[=%]\{\w+\}", found[3] or ""):
            raise self.fault("a node or variable counts only in a replacement: /^.*$/={a}/", found.start())
        text = found[3] or re.sub(r"\\(.)", r"\1", found[1] or found[2] or "")
        return lambda label, bound: text

    def _piece(self, piece: re.Match[str], expression: Expression) -> Callable[[list[str], Bound], str]:
        if name := piece["group"]:
            rest = ""  # $12 may be $1 and a 2.
            while name.isdecimal() and len(name) > 1 and int(name[:9]) > expression.groups:
                name, rest = name[:-1], name[-1] + rest
            name = name.strip("{}")
            number = int(name[:9]) if name.isdecimal() else expression.group_names.get(name, -1)
            if not 0 <= number <= expression.groups:
                raise self.fault(f"the regular expression has no group {name}", piece.start())
            return lambda groups, _: groups[number] + rest
        if node := piece["node"]:
            self._use(node, piece.start())
            return lambda _, bound: bound[node].label
        if variable := piece["variable"]:
            self._use(f"%{variable}", piece.start())
            return lambda _, bound: bound.variables.get(variable, "")
        return lambda *_: piece["escaped"] or piece[0]

    KEYWORDS: ClassVar[dict[str, Callable[[OperationReader], Operation]]] = {
        "delete": _delete,
        "prune": lambda self: self._delete(LooseNode.prune),
        "excise": _excise,
        "relabel": _relabel,
        "insert": _insert,
        "move": _move,
        "moveprune": lambda self: self._move(prune=True),
        "replace": _replace,
        "createSubtree": _create_subtree,
        "adjoin": _adjoin,
        "adjoinH": lambda self: self._adjoin(keeps="root"),
        "adjoinF": lambda self: self._adjoin(keeps="foot"),
        "coindex": _coindex,
    }
