import pytest

from parser_core.search.corpussearch.command_file import open_commands, read_commands
from parser_core.search.corpussearch.query import CorpusSearch
from parser_core.search.errors import ScriptError
from tests.search.corpussearch.queries import MILL, hits


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(NP-SBJ iPrecedes VBD)", "IP-MAT IP-SUB"),
        ("(NP-SBJ IPRES ground)", "IP-MAT"),
        ("(miller ipres \\*ICH*)", "NP-SBJ"),
        ("(IP* iDomsLast CP*)", "IP-MAT"),
        ("(IP* iDomsNum 3 VBD)", "IP-MAT"),
        ("(IP* iDomsNumber3 VBD)", "IP-MAT"),
        ("(NP* iDomsOnly N)", "NP NP"),
        ("(IP* iDomsTotal > 4)", "IP-MAT"),
        ("(NP* domsWords<3)", "NP-SBJ NP NP"),
        ("(NP* domsWords 0)", "NP-SBJ"),
        ("(NP* hasLabel !*-SBJ)", "NP-OB1 NP NP"),
        ("(NP-OB1 iDomsMod NP|CONJP oats)", ""),
        ("(NP-OB1 iDomsMod NP|CONJP N) AND (N iDoms oats)", "NP-OB1"),
        ("(NP* iDomsMod NP !CONJP|D)", "NP NP NP-SBJ"),
        ("(CP-REL iDomsViaTrace \\*ICH* IP-SUB)", "IP-MAT"),
        ("(CP-REL iDoms IP-SUB)", ""),
        ("(WNP-# sameIndex \\*T*)", "IP-MAT"),
        ("(W* sameIndex \\*ICH*)", ""),
        ("(\\** sameIndex !W*)", "NP-SBJ"),
        ("(N cCommands CONJP)", "NP-OB1"),
        ("(NP-OB1 cCommands CONJP)", ""),
        ("(VBD precedes !NP*)", ""),
        ("(C precedes !CONJ)", "IP-MAT"),
        ("(!CONJP iDoms NP)", "NP-OB1"),
        ("(!NP* doms CONJ)", "IP-MAT"),
        ("(!D precedes N)", ""),
        ("(VBD precedes VBD)", "IP-MAT"),
        ("(IP* iDoms [1]NP*) AND (IP* iDoms [2]NP*)", "IP-MAT"),
        ("(NP-SBJ iDoms !PRO) AND (NP-OB1 iDoms !PRO)", ""),
        ("(NP-SBJ iDoms ![1]PRO) AND (NP-OB1 iDoms ![2]PRO)", "IP-MAT"),
        ("(N iDoms rye) AND (NP iDoms N) AND (NP-OB1 iDoms NP)", "NP-OB1"),
        ("(N iDoms rye) AND (CONJ iPrecedes N)", ""),
        ("(D hasSister N) AND (NP* iDoms N)", "NP-SBJ"),
        ("(NP* iDoms D) OR (NP* iDoms CONJP)", "NP-SBJ NP-OB1"),
        ("(IP* iDoms VBD) AND NOT (CP* iDoms IP*)", "IP-MAT"),
        ("(IP* iDoms VBD) AND NOT (N exists)", "IP-SUB"),
        ("(IP* iDoms VBD) AND (!N exists)", "IP-SUB"),
        ("(IP* exists) AND NOT ((IP* iDoms NP-SBJ) AND (NP-SBJ iDoms D))", "IP-SUB"),
        ("NOT (IP*|NP* doms N)", "IP-SUB NP-SBJ"),
        ("(MILL,1.* inID)", "IP-MAT"),
        ("(IP-SUB exists) AND (!MILL* inID)", ""),
        ("(IP* isRoot)", "IP-MAT"),
        ("IP* idoms VB. and VB. idoms [Ss]l.*", "IP-SUB"),
        ("(CODE exists)", "IP-MAT"),
    ],
)
def test_a_formula_has_its_hits(formula, expected):
    assert hits(f"node: IP*|NP*\nquery: {formula}") == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("", "IP-MAT IP-SUB"),
        ("ignore_nodes: null", "IP-SUB"),
        ("add_to_ignore: \\**", "IP-MAT"),
    ],
)
def test_ignored_nodes_do_not_stand_between_others(command, expected):
    assert hits(f"node: IP*\n{command}\nquery: (NP-SBJ iPrecedes VBD)") == expected


def test_the_matches_can_be_an_arguments_nodes():
    assert hits("node: IP* query: (IP* iDoms NP*)", node="NP*") == "NP-SBJ NP-OB1 NP-SBJ"


@pytest.mark.parametrize("text", ["(S (N a))", "(TOP (S (N a)))", "( (CODE x) (S (N a)) (ID y))"])
def test_the_root_is_found_in_any_wrapper(text):
    assert hits("(N exists)", text) == "S"


def test_a_file_may_be_written_in_any_way(tmp_path):
    (tmp_path / "def").mkdir()
    (tmp_path / "def" / "my verbs.def").write_text("// verbs\nall: $fin|VB\nfin:\tVBD|\n VBP // finite\n")
    (tmp_path / "usual.prf").write_text("node: IP*\nadd_to_ignore: CONJ\n")
    lines = [
        "/* query: (A (B */",
        "begin_remark: V2 // (!) end_remark",
        "QUERY:(IP*  IDOMSNUMBER 2",
        "\tall)// x",
    ]
    lines += ["define:def\\my verbs.def", "print_indices:TRUE"]
    (tmp_path / "a.q").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    commands = open_commands(tmp_path / "a.q")
    assert CorpusSearch(commands).find([MILL])[0].count == 2
    assert (commands.remark, commands["print_indices"], commands.warnings) == ("V2 // (!)", True, [])


def test_a_definition_file_is_looked_for_in_the_working_folder_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.def").write_text("verb: VB*")
    commands = read_commands("define: a.def query: (verb exists)", tmp_path / "x" / "y" / "a.q")
    assert commands.formula.subject.labels.text == "VB*"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("node: IP*\nnodes_onyl: t", 2, "did you mean nodes_only"),
        ("node: IP*\r\n\r\nquery: (A iDom B)", 3, "did you mean"),
        ("query: (A iDoms B\n\nnodes_only: t", 1, "closing"),
        ("query: (A iDoms B))", 1, "closes nothing"),
        ("query: (A iDoms B)\n(B iDoms C)", 2, "AND or OR"),
        ("query: (A iDoms B) AND\n", 1, "a label must"),
        ("query: (A iDoms)", 1, "a label must"),
        ("query: (A iDoms B C)", 1, "cannot read C"),
        ("query: (A domsWords B)", 1, "a number"),
        ("query: (!A iDoms !B)", 1, "only one"),
        ("query: (A iDoms [z-a])", 1, "cannot read this label"),
        ("node: IP*\n", 1, "query: or coding_query: is missing"),
        ("node:\nquery: (A exists)", 2, "a list of labels"),
        ("query: (A exists)\nquery: (B exists)", 2, "only one query"),
        ("\ndefine: none.def\nquery: (A exists)", 2, "none.def is neither"),
        ("copy_corpus: yes", 1, "true or false"),
        ("query: (A exists)\nappend_label{1}: -X", 2, "flag"),
        ("query: ({1}A exists)\nmove_to{1}:", 2, "{1, 2}"),
        ("query: ({1}A exists)\nadd_leaf_after{1}: X", 2, "a leaf"),
        ("coding_query:\n1: {\n a: (A exists)\n2: { b: ELSE }", 2, "closing }"),
        ("query: " + "(" * 5000, 1, "too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_is_refused_with_its_line(text, line, cause):
    with pytest.raises(ScriptError, match=cause) as caught:
        read_commands(text)
    assert caught.value.line == line


def test_a_mistake_in_a_definition_names_that_file(tmp_path):
    (tmp_path / "a.def").write_text("x: A\ny: $z\nz: B|$y")
    with pytest.raises(ScriptError, match=r"a\.def, line 2: .*by itself"):
        read_commands("define: a.def query: (x exists)", tmp_path / "a.q")


@pytest.mark.parametrize(
    ("formula", "warning"),
    [
        ("(IP* iDoms CODE)", "ignored"),
        ("(A iDoms finite_verb)", "not defined"),
        ("(A exists) AND (B exists) OR (C exists)", "from the left"),
    ],
)
def test_a_likely_slip_gets_a_warning(formula, warning):
    assert warning in read_commands(formula).warnings[0]
