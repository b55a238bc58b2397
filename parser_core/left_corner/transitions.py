"""Left-corner derivations and the parser's stack (Henderson, section 2).

A node's label is its span's whole chain, which is the paper's transform of [S [VP ...]] into [S-VP ...].
Chomsky adjunction, [X [X ...] [Y ...]], has no outer X in a derivation: Y modifies the inner one.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from parser_core.trees.tree import Chain, Span

# A decision as a number is one of the first three, or PROJECT plus the id of a chain.
SHIFT, ATTACH, MODIFY, PROJECT = range(4)
NO_LABEL = -1


class StackDecision(NamedTuple):
    kind: int
    chain: Chain = ()  # only for PROJECT


def derive(length: int, chains: Mapping[Span, Chain]) -> list[StackDecision]:
    """The derivation of the tree that has these brackets over so many words."""
    ends: dict[int, list[int]] = {}
    for start, end in sorted(chains):
        ends.setdefault(start, []).append(end)
    decisions: list[StackDecision] = []

    def build(start: int) -> int:
        """Leaves on the stack the largest node that starts at this word, and returns its end."""
        decisions.append(StackDecision(SHIFT))
        reached, inner = start + 1, None
        for end in ends.get(start, ()):
            chain = chains[start, end]
            if chain == inner and len(chain) == 1 and (reached, end) in chains:
                reached = build(reached)
                decisions.append(StackDecision(MODIFY))
            else:
                decisions.append(StackDecision(PROJECT, chain))
                while reached < end:
                    reached = build(reached)
                    decisions.append(StackDecision(ATTACH))
            inner = chain
        return reached

    position = 0
    while position < length:
        position = build(position)
        decisions.append(StackDecision(ATTACH))
    return decisions


class Form(IntEnum):
    ROOT = 0
    WORD = 1
    BARE = 2  # just projected over a bracket: without a second child it would be part of that one's chain
    OPEN = 3
    ADJOINED = 4  # has a modifier, and so takes no more ordinary children


class Stack(NamedTuple):
    """The top of a stack. Stacks are immutable and share what lies below, so a beam copies nothing.

    The last four fields are the structurally local history states of section 3, in whatever form the caller
    keeps states: those of the latest steps taken on the left-corner ancestor, on this node, on its leftmost
    child and on its most recent child.
    """

    form: Form
    start: int
    label: int
    below: Any  # a Stack, except under the root
    ancestor: Any
    own: Any
    corner: Any
    recent: Any


def root(blank: Any) -> Stack:
    """The stack before the first decision. `blank` stands for the state of a relative that does not exist."""
    return Stack(Form.ROOT, 0, NO_LABEL, None, blank, blank, blank, blank)


def advance(top: Stack, decision: int, position: int, state: Any, blank: Any) -> Stack:
    """The stack after a decision that was taken in `state`, with `position` words shifted."""
    if decision == SHIFT:
        return Stack(Form.WORD, position, NO_LABEL, top, state, blank, blank, blank)
    if decision >= PROJECT:
        form = Form.OPEN if top.form is Form.WORD else Form.BARE
        return Stack(form, top.start, decision - PROJECT, top.below, top.ancestor, blank, state, state)
    form, start, label, below, ancestor, _, corner, _ = top.below
    if form is not Form.ROOT:
        form = Form.ADJOINED if decision == MODIFY else Form.OPEN
    return Stack(form, start, label, below, ancestor, top.ancestor, corner, state)


def completed(top: Stack, decision: int, position: int) -> list[tuple[Span, int]]:
    """The brackets, with their labels, whose ends a decision settles."""
    if decision == SHIFT or top.form is Form.WORD:
        return []
    brackets = [((top.start, position), top.label)]
    if decision == MODIFY:
        brackets.append(((top.below.start, top.start), top.below.label))
    return brackets
