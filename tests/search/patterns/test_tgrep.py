import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import ParentedTree, tgrep

from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.errors import PatternError
from parser_core.search.files import search, stored_trees
from parser_core.search.patterns.query import PatternQuery
from tests.edits.editing_examples import EXAMPLES
from tests.search.finding import firsts

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

TEXTS = [*map(str, EXAMPLES), "(S (NN ice   cream) (SYM \\)) (NNP Straße))", '(S (`` ") (NN a/b) ($ $))']
NAMES = st.sampled_from(
    ["NP", "VP", "PP", "fence", "NN", "*", "__", '"*-1"', "/^NP/", "/^$/", "/e c/", 'i@"THE"', "i@/^W/", "@M"]
)
NODES = st.lists(NAMES, min_size=1, max_size=2).map("|".join)
DOWN = ["<", "!<", "<<", "<1", "<-", "<-2", "<:", "<<,", "<<'", "<<:"]
OTHERS = [">", "!>>", ">2", ">'", ">:", ">>:", "$", "%.", "$,", "$..", "$,,", ".", ",", "..", ",,"]
# NLTK is wrong about every relation that leads up or sideways from a word.
LINKS = st.builds("{} {}".format, st.sampled_from(DOWN), NODES) | st.builds(
    "[< * {} {}]".format, st.sampled_from(OTHERS), NODES
)
TWO = st.builds("{}{}{}".format, LINKS, st.sampled_from([" ", " & ", " | "]), LINKS)
RELATIONS = LINKS | TWO | st.builds("{}[{}] {}".format, st.sampled_from(["", "!"]), TWO, LINKS)
SIMPLE = NODES | st.builds("{} {}".format, NODES, RELATIONS)
NESTED = SIMPLE | st.builds("{} {} ({})".format, NODES, st.sampled_from(DOWN), SIMPLE)


def nltk_counts(pattern, texts):
    trees = [ParentedTree.convert(parse_tree(text).to_nltk()) for text in texts]
    return {at: len(found) for at, found in enumerate(tgrep.tgrep_positions(pattern, trees)) if found}


def counts(pattern, texts):
    return {at: found.count for at, found in search(PatternQuery(pattern), enumerate(texts))}


@settings(max_examples=60)
@given(st.lists(NESTED, min_size=1, max_size=2), st.sampled_from(["PP", "* !< NN", "VP < VBN"]))
def test_the_matches_are_nltks_wherever_those_are_right(patterns, macro):
    pattern = f"@ M {macro}; " + "; ".join(patterns)
    assert counts(pattern, TEXTS) == nltk_counts(pattern, TEXTS)


@pytest.mark.parametrize("pattern", ["/^NP-SBJ/ < /^\\*/", "/^WH?NP/ . *", "PP !< IN", "N(0,1)"])
def test_real_trees_give_nltks_matches(shared, pattern):
    folders = [shared / "treebanks" / name / "dev" for name in ("masc", "icepahc")]
    texts = [stored.text for stored in stored_trees(folders)][::15]
    assert counts(pattern, texts) == nltk_counts(pattern, texts) != {}


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("gate > NN", "gate"),
        ("old . gate", "old"),
        ("* !>> S < *", " S"),
        ("!/^[NV]/ < /^N/", "S PP-TMP"),
        ("VP=v < (NP > =v) : =v < VBN", "VP"),
        ("S << VP=v : =v < VBN", "S"),  # The first VP fails, and the second is tried.
        ("VP=v <(NP>=v)", "VP"),
        ("VP !< (*=a < (* > =a) < VBN)", "VP"),
        ("/^V/ <<= VBN", "VP VP VBN"),
        ("/^V/ = /P$/", "VP VP"),
        ("/^V/=a < (* ~ =a)", "VP"),
        ("DT < The|? $ JJ", "DT"),
        ("VP <` PP-TMP", "VP"),
        ("VP ?< NNP < VBD", "VP"),
        (r"i@/^\S+D$/ !< *", "old painted"),
        ("IN | DT # one; or the other", "DT IN"),
        ("# first\nVP < @V; @ V VBD|XX;", "VP"),
    ],
)
def test_the_rest_follows_tgrep2(pattern, expected):
    assert firsts(pattern, language="tgrep") == expected.split(" ")


@pytest.mark.parametrize(
    ("pattern", "column", "cause"),
    [
        ("NP < (DT", 6, "closing"),
        ("NP < DT | (NN < a)", 9, "cannot read"),
        ("NP <", 4, "must follow"),
        ("NP < *T*-1", 7, "quotes"),
        ("NP < @X", 6, "never defined"),
        ("NP <<< DT", 4, "operator"),
        ("NP <>< DT", 4, "operator"),
        ("NP < /[a/", 7, "regular expression"),
        ("/^(.*)$/#1%i", 9, "Tregex"),
        ("DT $+JJ", 4, "Tregex"),
        ("NP <# NN", 4, "Tregex"),
        ("QP < # < CD", 6, "comment"),
        ('NN < "', 6, "closing"),
        ("@ X @X; @X", 5, "by itself"),
    ],
)
def test_a_mistake_is_pointed_at(pattern, column, cause):
    with pytest.raises(PatternError, match=cause) as caught:
        PatternQuery(pattern)
    assert caught.value.column == column


@pytest.mark.parametrize(
    ("pattern", "column"),
    [("NP*", 1), ("VP < VB.*", 8), ("NNS?", 1), ("NNP < U.S", 8), ("NN < “gate”", 6), ("NP < 'NN", 6)],
)
def test_a_likely_slip_gets_a_warning(pattern, column):
    assert [remark.column for remark in PatternQuery(pattern).remarks] == [column]


@pytest.mark.parametrize("pattern", ["_ROOT_ < S", "VP=a < ~a", "/^V/=a < !~a", "NP=2 < (__ > =2)"])
def test_tregexs_spellings_give_its_answer(pattern):
    assert firsts(pattern, language="tgrep") == firsts(pattern) != []


@pytest.mark.parametrize(
    "pattern",
    [
        *(
            "NP=2",
            "NP = a",
            "/^N/ = a",
            "NP=_a < DT",
            "NP=a-b < DT",
            "@NP < DT",
            "POS < 's",
            "RB < n't",
        ),
        *("(DT < a) | (NN < b)", "DT $-JJ", "VP <+ (VP) VBN", "/[a-z&&[^b]]/", r"/\Q$\E/", r"/(?U)\w/"),
    ],
)
def test_what_only_tregex_reads_is_refused_with_its_name(pattern):
    with pytest.raises(PatternError, match="Tregex"):
        PatternQuery(pattern)


def test_what_only_tgrep_reads_is_refused_with_its_name():
    with pytest.raises(PatternError, match="choose tgrep"):
        PatternQuery('i@"the" > DT', "tregex")


@pytest.mark.parametrize("pattern", ["NP < DT | VP < VBD", "-NONE- < *", "VP : VBN < painted"])
def test_a_pattern_that_tregex_reads_otherwise_gets_a_warning_with_its_name(pattern):
    assert firsts(pattern, language="tgrep") != firsts(pattern)
    assert "Tregex" in PatternQuery(pattern).remarks[0].text
