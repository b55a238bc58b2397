from parser_core import Forbid, Require
from parser_core.training.simulation import next_fix

GOLD = {(0, 6): ("S",), (0, 3): ("NP",), (4, 6): ("PP",)}


def test_the_two_orders_take_different_spans_first():
    found = {(0, 6): ("S",)}
    assert next_fix(GOLD, found, "up") == Require(4, 6, "PP")
    assert next_fix(GOLD, found, "down") == Require(0, 3, "NP")


def test_a_spurious_span_is_banned_unless_a_pin_will_remove_it():
    assert next_fix(GOLD, GOLD | {(1, 3): ("NML",)}, "up") == Forbid(1, 3)
    assert next_fix(GOLD, {(0, 6): ("S",), (2, 4): ("NP",), (4, 6): ("PP",)}, "up") == Require(0, 3, "NP")
    assert next_fix(GOLD, dict(GOLD), "up") is None
