"""Plant label and attachment errors in a treebank, and count them among the review queue's top suggestions.

A sentence gets at most one error. A suggestion finds it if it would change a bracket that the error changed.
Other suggestions count as misses, although some point at real errors in the treebank.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from parser_core import load_parser, read_trees
from parser_core.checks.consistency import Concordance
from parser_core.checks.review import inconsistency, merged, rejections
from parser_core.edits.brackets import move_nodes, move_targets
from parser_core.edits.fixing import apply_fix
from parser_core.trees.fixes import Require
from parser_core.trees.tree import Tree

TEST = Path(__file__).resolve().parents[3] / "shared" / "treebanks" / "masc" / "test"


def with_wrong_label(tree, labels, chance):
    """One label replaced by another, drawn as often as the treebank uses it."""
    span, chain = chance.choice(sorted(tree.chains().items()))
    at = chance.randrange(len(chain))
    others = Counter({label: count for label, count in labels.items() if label not in chain})
    [label] = chance.choices(list(others), list(others.values()))
    return apply_fix(tree, Require(*span, *chain[:at], label, *chain[at + 1 :]))


def with_wrong_attachment(tree, labels, chance):
    """One phrase moved to another parent that the order of the words allows."""
    phrases = [at.address for at in tree.locate() if isinstance(at.node, Tree) and at.end > at.start]
    moves = [
        (phrase, target)
        for phrase in phrases
        if len(phrase) > 1 and len(tree.at(phrase[:-1]).children) > 1
        for target in move_targets(tree, phrase, phrase)
        if target and target in phrases
    ]
    if not moves:
        return tree
    phrase, target = chance.choice(moves)
    return move_nodes(tree, [], phrase, phrase, target).tree


def plant(trees, count, seed):
    """The changed trees, and each error's kind and spans by sentence."""
    chance, trees, errors = random.Random(seed), list(trees), {}
    labels = Counter(label for tree in trees for _, _, label in tree.brackets())
    for number in chance.sample(range(len(trees)), len(trees)):
        kind, spoil = [("label", with_wrong_label), ("attachment", with_wrong_attachment)][len(errors) % 2]
        if len(errors) < count and trees[number].chains():
            before, trees[number] = trees[number].chains(), spoil(trees[number], labels, chance)
            if spans := {span for span, _ in before.items() ^ trees[number].chains().items()}:
                errors[number] = kind, spans
    return trees, errors


def review_queue(parser, trees):
    """(sentence, suspicion), likeliest first, as the window ranks them."""
    concordance, found = Concordance(), [[] for _ in trees]
    for number, tree in enumerate(trees):
        concordance.add(number, tree)
        analysis = parser.analyze(tree.words)
        own = analysis.decode()
        if own.chains() != tree.chains():
            found[number] += rejections(tree, analysis.confidence(tree), own, analysis.confidence(own))
    for variation in concordance.variations():
        found[variation.key].append(inconsistency(variation))
    queue = [(number, suspicion) for number, each in enumerate(found) for suspicion in merged(each)]
    return sorted(queue, key=lambda entry: -entry[1].score)


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("treebank", nargs="?", default=TEST)
    options.add_argument("--errors", type=int, default=50)
    options.add_argument("--top", type=int, default=50)
    options.add_argument("--sentences", type=int, help="use only the first of them")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--model")
    arguments = options.parse_args()
    gold = [tree for tree in read_trees(arguments.treebank) if tree.words][: arguments.sentences]
    trees, errors = plant(gold, arguments.errors, arguments.seed)
    top = review_queue(load_parser(arguments.model), trees)[: arguments.top]
    hits = [
        number
        for number, suspicion in top
        if number in errors and errors[number][1] & {fix.span for fix in suspicion.fixes}
    ]
    print(f"{len(trees)} sentences, {len(errors)} planted errors")
    print(f"Of the top {len(top)} suggestions, {len(hits)} ({len(hits) / len(top):.0%}) are planted errors")
    found = Counter(errors[number][0] for number in set(hits))
    for kind, planted in Counter(kind for kind, _ in errors.values()).items():
        print(f"{kind} errors found: {found[kind]} of {planted}")


if __name__ == "__main__":
    main()
