"""Whether the left-corner parsers help with the GTN's trees. Run tests.benchmarks.left_corner."""

from typing import NamedTuple

from app.canvas.look import DOUBTFUL_BELOW


class Bracket(NamedTuple):
    confidence: float
    wrong: bool
    disputed_by: set


def disagreement(gtn, gold, opinions):
    """Rows that count wrong brackets. A bracket is a span with its whole chain, as the annotator sees it.

    Disagreement helps only if it beats marking as many more brackets by confidence alone.
    """
    brackets = []
    for number, wanted in enumerate(gold):
        analysis = gtn.analyze(wanted.words)
        tree, right = analysis.decode(), wanted.chains()
        confidence = analysis.confidence(tree)
        others = {model: trees[number].chains() for model, trees in opinions.items()}
        for span, chain in tree.chains().items():
            disputed_by = {model for model, chains in others.items() if chains.get(span) != chain}
            brackets.append(Bracket(confidence[span], right.get(span) != chain, disputed_by))
    brackets.sort(key=lambda bracket: bracket.confidence)
    doubted = [bracket for bracket in brackets if bracket.confidence < DOUBTFUL_BELOW]
    trusted = brackets[len(doubted) :]
    groups = [
        ("all", brackets),
        (f"doubted: confidence under {DOUBTFUL_BELOW:.0%}", doubted),
        ("trusted", trusted),
    ]
    for model in opinions:
        disputed = [bracket for bracket in trusted if model in bracket.disputed_by]
        groups += [
            (f"trusted, but disputed by `{model}`", disputed),
            ("for comparison: as many trusted ones, least confident first", trusted[: len(disputed)]),
        ]
    rows = [(name, len(group), sum(bracket.wrong for bracket in group)) for name, group in groups]
    return [[name, f"{count:,}", wrong, f"{wrong / max(count, 1):.0%}"] for name, count, wrong in rows]
