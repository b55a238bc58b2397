"""Predicts the function tags of a finished tree's brackets from the words at their edges."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from parser_core.examples import Example, Inventory, function_suffix
from parser_core.trees.labels import category
from parser_core.trees.tree import Chain, Span


class FunctionTagger(nn.Module):
    def __init__(self, inventory: Inventory, word_width: int, width: int) -> None:
        super().__init__()
        self.inventory = inventory
        self.own_label = nn.Embedding(1 + len(inventory.categories), width)
        self.parent_label = nn.Embedding(1 + len(inventory.categories), width)
        self.hidden = nn.Linear(5 * word_width, width)
        self.output = nn.Linear(width, len(inventory.suffixes))

    def forward(
        self, words: Tensor, trees: Sequence[Mapping[Span, Chain]], offsets: Sequence[int]
    ) -> tuple[Tensor, list[tuple[int, Span, int]]]:
        """Scores [brackets, suffixes], with each bracket's sentence, span and place in its chain."""
        rows, brackets = [], []
        for sentence, (chains, offset) in enumerate(zip(trees, offsets, strict=False)):
            around: list[tuple[int, int, int]] = []
            for start, end in sorted(chains, key=lambda span: (span[0], -span[1])):
                while around and around[-1][1] < end:
                    around.pop()
                for place, label in enumerate(chains[start, end]):
                    own = self.inventory.category_ids.get(category(label), -1) + 1
                    outer_start, _, outer = around[-1] if around else (start, end, 0)
                    edges = (start, min(start + 1, end - 1), end - 1, max(start - 1, 0), outer_start)
                    rows.append([own, outer, *(offset + edge for edge in edges)])
                    brackets.append((sentence, (start, end), place))
                    around.append((start, end, own))
        table = torch.tensor(rows, dtype=torch.long, device=words.device).view(-1, 7)
        hidden = self.hidden(functional.embedding(table[:, 2:], words).flatten(1))
        hidden = hidden + self.own_label(table[:, 0]) + self.parent_label(table[:, 1])
        return self.output(functional.relu(hidden)), brackets

    def loss(self, words: Tensor, examples: Sequence[Example], offsets: Sequence[int]) -> Tensor:
        scores, brackets = self(words, [example.labels for example in examples], offsets)
        suffixes = [function_suffix(examples[at].labels[span][place]) for at, span, place in brackets]
        targets = [self.inventory.suffix_ids.get(suffix, -100) for suffix in suffixes]
        gold = torch.tensor(targets, dtype=torch.long, device=words.device)
        return functional.cross_entropy(scores, gold, reduction="sum")

    def predict(
        self, words: Tensor, trees: Sequence[Mapping[Span, Chain]], offsets: Sequence[int]
    ) -> list[dict[Span, Chain]]:
        """The trees, with function tags on every label of a category that the model knows."""
        scores, brackets = self(words, trees, offsets)
        tagged: list[dict[Span, Chain]] = [{} for _ in trees]
        for (at, span, place), best in zip(brackets, scores.argmax(1).tolist(), strict=True):
            label, suffix = trees[at][span][place], self.inventory.suffixes[best]
            if suffix and label in self.inventory.category_ids:
                label = f"{label}-{suffix}"
            tagged[at][span] = (*tagged[at].get(span, ()), label)
        return tagged
