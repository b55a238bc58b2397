import json

import pytest

from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.errors import PatternError
from parser_core.search.files import search, stored_trees
from parser_core.search.matching.forest import outline_of
from parser_core.search.matching.matcher import Matcher
from parser_core.search.patterns.query import PatternQuery
from parser_core.search.patterns.tregex import Tregex
from tests.search.finding import firsts, matches


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("@NP", "NP-SBJ-1 NP NP"),
        ("@PP|DT", "DT PP-TMP"),
        ("@/^.P$/ < IN", "PP-TMP"),
        ("@-NONE- < @*", "-NONE-"),
        ("!@NP|VP|S < /^[A-Z]+$/", " PP-TMP"),
        ("_ROOT_ < S", ""),
        ("@NP < DT | < NNP & > VP", "NP-SBJ-1"),
        ("@NP [< DT | < NNP] > @PP", "NP"),
        ("@NP (< DT | < NNP) ![> S | > VP]", "NP"),
        ("@NP<DT<NN", "NP-SBJ-1"),
        ("(DT < The) | (IN < in)", "DT IN"),
        ("@NP ?< JJ=j < __", "NP-SBJ-1 NP NP"),
        ("@NP ?< JJ=j < =j", "NP-SBJ-1"),
        ("@NP <... { DT ; JJ < old ; NN }", "NP-SBJ-1"),
        ("@NP !<... { DT ; JJ } < DT", "NP-SBJ-1"),
        ("__=a < ~a", "VP ."),
        ("@NP=a .. @~a", "NP-SBJ-1 NP"),
        ("__ <, __=only <- =only < NNP", "NP"),
        ("VP=v : (=v < VBN) : NNP", "VP"),
        ("VP [< VBD=x | < VBN=x] : (=x < painted)", "VP"),
        (r"/-(\d+)$/#1%i .. /^\*-(\d+)$/#1%i", "NP-SBJ-1"),
        ("/^(..)/#1%i < /^(..)/#1%i < /^V/", "VP"),
        ("/^(V.)/#1%i !< /^(V.)/#1%i < __", "VBD VP VBN"),
        ("S <+(!@PP) NNP", None),
        ("S <+(@VP|PP|NP) NNP", "S"),
    ],
)
def test_a_pattern_finds_its_nodes(pattern, expected):
    assert firsts(pattern) == ([] if expected is None else expected.split(" "))


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        (r"^\w+$", "Ab"),
        (r"(?U)^\w+$", "Ab Þú"),
        (r"^\p{Lu}\p{Ll}$", "Ab Þú"),
        (r"^\p{Punct}+$", "$+ -"),
        (r"^[\w\/]{3}$", "a/b"),
        (r"\Q$+\E", "$+"),
        (r"^[a-z&&[^b]]", "a/b"),
        (r"^[-=]", "-"),
        (r"^A(?i)B", "Ab"),
    ],
)
def test_regular_expressions_are_javas(expression, words):
    assert matches(f"/{expression}/ !< __", "(X (X Ab) (X Þú) (X $+) (X a/b) (X -))") == words.split()


def test_the_matches_can_be_those_of_a_named_node():
    assert firsts("VP << /^VB/=verb", node="verb") == ["VBD", "VBN"]


@pytest.mark.parametrize(
    ("pattern", "column", "cause"),
    [
        ("NP < (DT", 6, "closing"),
        ("NP [< DT", 4, "closing"),
        ("NP < DT)", 8, "closes nothing"),
        ("NP < < DT", 4, "must follow"),
        ("PRP$ < x", 4, "slashes"),
        ("NP < .", 4, "slashes"),
        ("NP DT", 4, "cannot read"),
        ("NP < /DT", 6, "closing /"),
        ("NP < /(/", 7, "regular expression"),
        ("NP < =a", 6, "never defined"),
        ("NP !< DT=a", 10, "cannot be named"),
        ("/(a)/#2%i", 6, "no group 2"),
        ("NP <0 DT", 4, "count from 1"),
        ("NP <... DT", 9, "braces"),
        ("NP < DT &", 9, "too early"),
        ("(" * 9000, None, "too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_pointed_at(pattern, column, cause):
    with pytest.raises(PatternError, match=cause) as caught:
        PatternQuery(pattern, "tregex")
    assert caught.value.column == column


@pytest.mark.parametrize(
    ("pattern", "column"),
    [
        ("NP*", 1),
        ("NP.*", 3),
        ("NP < *", 6),
        ('NN < "gate"', 6),
        ("@NP-SBJ", 2),
        ("NP<-NONE-", 4),
        ("NP < NN | NNS", 9),
        ("S : NP < DT", 8),
        ("NP=a < NN=a", 11),
        ("NP=a < (NN <=a)", 12),
        ("NN ,+(JJ) DT", 4),
    ],
)
def test_a_likely_slip_gets_a_warning(pattern, column):
    assert PatternQuery(pattern, "tregex").remarks[0].column == column


def test_real_trees_give_stanfords_counts(shared):
    trees = [(0, stored.text) for stored in stored_trees([shared / "treebanks" / "masc-wide" / "dev"])]
    expected = json.loads((shared / "queries" / "tregex.json").read_text())
    queries = {pattern: PatternQuery(pattern, "tregex") for pattern in expected}
    counts = {text: sum(found.count for _, found in search(q, trees)) for text, q in queries.items()}
    # Stanford's program counted before some of the corpus's parentheses were moved, which these patterns see.
    moved = ["NP <2 JJ", "NP <-2 JJ", "JJ >2 NP", "NN >- NP", "@S <<- NNS", "NNS >>- @PP", "DT >>, @S"]
    moved += ["NN ,+(JJ) DT", "@NP=a < (@NP=b $+ @PP)"]
    assert counts == expected | {text: pytest.approx(expected[text], rel=0.01) for text in moved}
    assert [text for text, query in queries.items() if query.remarks] == ["NN ,+(JJ) DT"]


def test_a_posix_class_is_its_letters_as_in_java():
    pattern = "/^[[:upper:]]+$/ !< __"
    assert matches(pattern, "(X (X AB) (X pure) (X :))") == ["pure", ":"]
    assert r"\p{Upper}" in PatternQuery(pattern, "tregex").remarks[0].text


@pytest.mark.parametrize(("relation", "words"), [("..", "f g h e"), (",,", "b a c")])
def test_nodes_before_and_after_are_tried_from_the_outermost(relation, words):
    text = "(S (N a) (N b) (VP (N c) (V d) (N e)) (X (N f) (N g)) (N h))"
    matcher = Matcher(Tregex(f"V {relation} N=n").condition, ["n"])
    outline = outline_of(parse_tree(text))
    assert [outline[node + 1][0] for _, node in matcher.ways([text])[0]] == words.split()
