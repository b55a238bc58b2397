import json

from parser_core import Require, RequireTag, load_parser
from parser_core.cli import main
from parser_core.formats.brackets.reader import parse_tree
from parser_core.parsing.completion import Completion, Offer
from parser_core.parsing.parser_1995 import Parser1995
from tests.fake_parser import FakeParser

TEXT = '"The well-known Air Force contract went to a New York-based firm."'
WORDS = [
    "``",
    "The",
    "well-known",
    "Air",
    "Force",
    "contract",
    "went",
    "to",
    "a",
    "New",
    "York-based",
    "firm",
    ".",
    "''",
]
CONTROL = "(TOP (S-IMP (NP-SBJ (-NONE- *PRO*)) (VB Go) (IN to) (NN bed) {}))"


def test_parse_takes_the_scheme_from_the_flag_or_else_the_project(tmp_path, capsys):
    def parsed(*flags):
        assert main(["parse", str(tmp_path / "text.txt"), "--format", "jsonl", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    (tmp_path / "text.txt").write_text(TEXT)
    (tmp_path / "espalier.toml").write_text('scheme = "ptb1995"\n')
    old = parsed()
    assert old["words"] == WORDS and "NML" not in old["tree"]
    assert [old["tags"][at] for at in (0, 7, 13)] == ["``", "TO", "''"] and old["offsets"][2] == [5, 15]
    assert "HYPH" in parsed("--scheme", "current")["tags"]


def test_a_redecode_keeps_to_the_scheme_except_where_a_fix_says_otherwise():
    analysis = Parser1995(load_parser()).analyze(WORDS)
    tree = analysis.decode()
    assert analysis.decode([], tree) == tree and analysis.confidence(tree).keys() == tree.chains().keys()
    fixed = analysis.decode([Require(3, 5, "NML"), RequireTag(7, "IN")], tree)
    assert [span for span, chain in fixed.chains().items() if "NML" in chain] == [(3, 5)] and fixed.tags[
        7
    ] == "IN"


class Controlling(Completion):
    def complete(self, tree, fixes, tags):
        return parse_tree(CONTROL.format(""))

    def add_missing(self, tree, fixes=()):
        return parse_tree(CONTROL.format("(S-IMP (NP-SBJ (-NONE- *PRO*)))"))

    def confidence(self, tree, fixes=()):
        return {(0, 0): 0.5 if "*PRO*" in str(tree) else 0.25}

    def offers(self, tree, position, fixes=(), count=8):
        return [
            Offer(parse_tree(CONTROL.format(f"(NP (-NONE- {kind}))")), (0, 4), 0.25)
            for kind in ("*", "*PRO*")
        ]


def test_completion_writes_a_star_for_pro_in_what_it_proposes_and_nowhere_else():
    parser = FakeParser()
    parser.completer = lambda *_: Controlling()
    analysis, given = (
        Parser1995(parser).analyze(["Go", "to", "bed"]),
        parse_tree(CONTROL.format("")),
    )
    whole = analysis.complete(given)
    assert str(whole) == "(TOP (S (NP-SBJ (-NONE- *)) (VB Go) (TO to) (NN bed)))"
    assert analysis.completion.confidence(whole) == {(0, 0): 0.75}
    assert analysis.completion.add_missing(given) == parse_tree(CONTROL.format("(S (NP-SBJ (-NONE- *)))"))
    assert analysis.completion.offers(given, 3) == [
        (parse_tree(CONTROL.format("(NP (-NONE- *))")), (0, 4), 0.5)
    ]
