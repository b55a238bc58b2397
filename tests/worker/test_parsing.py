import io
import threading

import pytest

from parser_core import Require
from parser_core.basics.interruption import Interrupted, give_way
from parser_core.basics.limits import MAX_DEPTH
from parser_core.cli.serving import open_model
from parser_core.corpus.sentence import Sentence
from parser_core.edits.fixing import add_fixes
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.setup import Setup
from parser_core.worker.parsing import Advance, Assess, BestTrees, FindAlternatives, Load, Parse, Rank, Worker
from parser_core.worker.protocol import Envelope, Failure, decode, encode, serve
from parser_core.worker.survey import Prepare
from tests.tiny import write_model

WORDS = ["the", "goat", "saw", "a", "heron", "near", "the", "ferry", "."]


def replies_to(service, lines):
    out = io.StringIO()
    serve(service, lines, out)
    return [decode(line.encode()) for line in out.getvalue().splitlines()]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return str(write_model(tmp_path_factory.mktemp("models") / "tiny"))


@pytest.fixture
def ask(model):
    worker = Worker(open_model)

    def ask(request):
        return replies_to(worker, [encode(Envelope(request))])[0]

    assert "NP" in ask(Load(Setup(model)))["labels"]
    return ask


def test_a_fix_comes_back_in_the_tree(ask):
    good, bad = ask(Parse(WORDS)), ask(Parse([]))
    assert "no words" in bad.cause and good.confidence.keys() == good.own.chains().keys()
    edit = add_fixes(good.own, [], [Require(3, 8, "NP-TMP")])
    for mode in ("decode", "repair", "fresh"):
        assert (3, 8, "NP-TMP") in ask(Advance(Sentence(tree=good.own), edit, mode)).tree.labelled_brackets()


def test_advice_about_a_bracket(ask):
    tree = ask(Parse(WORDS)).own
    ranking = ask(Rank(tree, [], (0, 2)))
    assert (ranking.labels[0][0], ranking.tags[0][0]) == (("NP",), "DT")
    assert ask(Assess(tree, [])).own == tree
    assert len(ask(FindAlternatives(tree, [], (0, 2), "decode", 2))) == 2
    assert ask(BestTrees(WORDS, [], 2))[0][0] == tree


def test_a_bad_request_or_model_leaves_the_worker_serving(ask):
    assert "AttributeError" in ask(Assess(None, [])).cause
    assert "no such model" in ask(Load(Setup("nothing"))).cause
    assert ask(Parse(WORDS)).own.words == WORDS


def test_a_line_that_is_no_request_is_answered_like_any_other():
    replies = replies_to(Worker(open_model), [b"nonsense\n", b"\n", encode(Envelope(Parse([])))])
    assert isinstance(replies[0], Failure) and replies[1:] == [Failure("no model is loaded")]


def test_disabled_labels_are_neither_listed_nor_predicted(ask, model):
    assert "PP" not in ask(Load(Setup(model, disabled_labels=frozenset({"PP"}))))["labels"]
    assert "PP" not in str(ask(Parse(WORDS)).own)


def test_background_work_gives_way_to_a_request_that_has_arrived():
    class Slow:
        def analysis(self, words, newest):
            for _ in range(6000):
                give_way()
                threading.Event().wait(0.01)

    lines = [encode(Envelope(Parse(WORDS), interruptible=True)), encode(Envelope(Prepare()))]
    first, second = replies_to(Slow(), lines)
    assert isinstance(first, Interrupted) and second is None


def test_the_deepest_tree_and_any_word_travel_whole():
    tree = parse_tree("(X " * (MAX_DEPTH - 2) + "(NN caf\udce9)" + ")" * (MAX_DEPTH - 2))
    assert decode(encode(Assess(tree, []))).tree == tree
