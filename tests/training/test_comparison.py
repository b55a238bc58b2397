from types import SimpleNamespace

from parser_core.training.comparison import ScoreSheet, is_no_worse, label_table
from tests.tiny import tiny_trees
from tests.training.schemes import renamed_trees

GOLD = tiny_trees(40)
WRONG = renamed_trees(40, NP="XP")


def sheet(wrong_at):
    trees = [WRONG[at] if at in wrong_at else GOLD[at] for at in range(len(GOLD))]
    return ScoreSheet(SimpleNamespace(parse=lambda _: trees), GOLD).extend(len(GOLD))


def test_a_margin_tells_a_steady_gain_from_a_lucky_one():
    old, lucky, steady = sheet(range(20)), sheet(range(22, 40)), sheet(range(10))
    assert is_no_worse(lucky, old) and not is_no_worse(lucky, old, margin=2)
    assert is_no_worse(steady, old, margin=2) and not is_no_worse(old, steady)


def test_the_table_has_the_gold_labels_commonest_first():
    rows = label_table(sheet(range(40)), sheet(()))
    assert [(row["label"], row["before"], row["after"]) for row in rows[:1]] == [("NP", 0, 100)]
    assert {row["label"] for row in rows} == {"NP", "S", "VP", "PP"}
