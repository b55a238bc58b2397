"""A skeleton as the network reads it: a row of opening brackets, words and closing brackets.

Wordless subtrees are no tokens. They stand in the gaps between tokens, so predicting them leaves the row alone.
"""

from __future__ import annotations

from parser_core.edits.working_tree import Gap, Node, WorkingTree

WORD, OPENING, CLOSING = range(3)


class TokenRow:
    def __init__(self, working: WorkingTree) -> None:
        self.working = working
        # The first and last tokens stand for the wrapper, so that a tree reads the same with or without one.
        self.tokens: list[tuple[int, Node | None]] = [(OPENING, None)]
        self.edges: dict[Node, tuple[int, int]] = {}  # the first and last token of each bracket and word
        self.brackets: list[Node] = []
        self.gaps: dict[Gap, int] = {}  # the token that each follows
        opened: list[tuple[Node, int]] = []
        for node in working.root.walk():
            if not node.has_words or node.is_wrapper:
                continue
            if node.text is None:
                opened.append((node, len(self.tokens)))
                self.brackets.append(node)
                self.gaps[Gap(node, node.start)] = len(self.tokens)
                self.tokens.append((OPENING, node))
                continue
            self.edges[node] = (len(self.tokens), len(self.tokens))
            self.tokens.append((WORD, node))
            while opened:
                self.gaps[Gap(opened[-1][0], node.end)] = len(self.tokens) - 1
                if opened[-1][0].end > node.end:
                    break
                bracket, first = opened.pop()
                self.edges[bracket] = (first, len(self.tokens))
                self.tokens.append((CLOSING, bracket))
        self.tokens.append((CLOSING, None))

    def partners(self) -> list[int]:
        """For each token, the other end of its bracket; for a word, the opening of its parent."""
        partners = [len(self.tokens) - 1]
        for side, node in self.tokens[1:-1]:
            assert node
            whole = node.parent if side == WORD else node
            partners.append(self.edges[whole][side == OPENING] if whole in self.edges else 0)
        return [*partners, 0]

    def filled(self) -> dict[Gap, list[Node]]:
        """The gaps that hold wordless subtrees now."""
        gaps = [
            Gap(bracket, child.start)
            for bracket in self.brackets
            for child in bracket.children
            if not child.has_words
        ]
        return {gap: subtrees for gap in gaps if (subtrees := gap.subtrees())}
