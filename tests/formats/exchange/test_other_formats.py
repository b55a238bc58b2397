"""Each format is checked with a reader that is not ours."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.corpus.reader import ConllCorpusReader
from nltk.parse import DependencyGraph

from parser_core.basics.errors import InputError
from parser_core.corpus.reading import read_trees, sentences_of, trees_of
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.sources import source_of
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.table import WRITTEN, written
from parser_core.trees.fixes import RequireTag
from parser_core.trees.tree import Leaf, Tree, build_tree
from tests.corpus.bracket_samples import BRACKET_CASES, FORMATS, MORE, change
from tests.strategies import bracketings

TREE = parse_tree(
    "(TOP (S (NP-SBJ-1 (DT The) (NN fence) (PRN (-LRB- -LRB-) (NNP A&B) (-RRB- -RRB-))) (VP (VBD was) (RB n't)"
    " (VP (VBN painted) (NP (-NONE- *-1)) (PP-LOC-CLR (IN in) (NP (NNP Leeds))))) (. .)))"
)
pytestmark = pytest.mark.filterwarnings("ignore::parser_core.corpus.reading.DamageWarning")


def export(format, *trees):
    return b"".join(
        written([Exported(tree, "a b.mrg", at) for at, tree in enumerate(trees, 1)], WRITTEN[format])
    ).decode()


def take_in(text):
    return [
        item
        for _, item in trees_of(source_of(text if isinstance(text, bytes) else text.encode(), None, None))
    ]


def test_conllu_has_heads_and_both_kinds_of_tags():
    (sentence,) = conllu.parse(export("conllu", TREE))
    assert [f"{word['form']} {word['upos']} {word['xpos']} {word['head']}" for word in sentence] == [
        *("The DET DT 2", "fence NOUN NN 6", "( PUNCT -LRB- 4", "A&B PROPN NNP 2", ") PUNCT -RRB- 4"),
        *(
            "was AUX VBD 0",
            "n't PART RB 6",
            "painted VERB VBN 6",
            "in ADP IN 8",
            "Leeds PROPN NNP 9",
            ". PUNCT . 6",
        ),
    ]
    assert sentence[1]["misc"] == {"Phrase": "NP-SBJ-1"}


def check_one_root_and_no_cycle(tree):
    for sentence in conllu.parse(export("conllu", tree)):
        rows = [f"w\tX\t{word['head']}\t{word['deprel']}" for word in sentence]
        assert [word["deprel"] for word in sentence if not word["head"]] == ["root"]
        graph = DependencyGraph(rows, top_relation_label="root")
        assert len(sentence) == len(tree.words) == 1 + len(list(graph.triples()))


@given(bracketings(7), st.lists(st.sampled_from(["NN", "VBD", "CC", ",", "IN"]), min_size=7, max_size=7))
def test_dependencies_have_one_root_and_no_cycle(chains, tags):
    check_one_root_and_no_cycle(build_tree([Leaf(tag, "w") for tag in tags], chains))


@pytest.mark.parametrize("name", BRACKET_CASES)
def test_every_odd_tree_goes_out_in_every_format_and_comes_back(name):
    def outline(trees):
        return [(len(tree.words), tree.brackets()) for tree in trees if tree.words]

    found = read_trees(FORMATS / name)
    for format in ("conll2012", "tiger"):
        assert outline(take_in(export(format, *found))) == outline(found)
    assert [json.loads(line)["words"] for line in export("jsonl", *found).splitlines()] == [
        t.words for t in found
    ]
    for tree in found:
        check_one_root_and_no_cycle(tree)


def test_nltk_reads_the_conll2012_columns(tmp_path, monkeypatch):
    monkeypatch.setattr("nltk.data.path", [str(tmp_path)])
    begin, *rows, end = export("conll2012", TREE, TREE).splitlines(keepends=True)
    assert (begin, end) == ("#begin document (a_b); part 000\n", "#end document\n")
    (tmp_path / "a.conll").write_text("".join(rows))
    columns = ["ignore"] * 3 + ["words", "pos", "tree"] + ["ignore"] * 6
    first, second = ConllCorpusReader(str(tmp_path), "a.conll", columns).parsed_sents(pos_in_tree=True)
    assert first == second and first.pos() == list(zip(TREE.words, TREE.tags, strict=True))
    assert [node.label() for node in first.subtrees(lambda node: node.height() > 2)] == [
        *("TOP", "S", "NP", "PRN", "VP", "VP", "PP", "NP")
    ]


def test_tiger_has_function_tags_on_edges_and_indices_as_secondary_edges():
    graph = ElementTree.fromstring(export("tiger", TREE)).find("body/s/graph")
    names = {node.get("id"): node.get("cat") or node.get("word") for node in graph.iterfind("*/*")}
    edges = [(edge.get("label"), names[edge.get("idref")]) for edge in graph.iter("edge")]
    assert [edge for edge in edges if edge[0] != "--"] == [("LOC-CLR", "PP"), ("SBJ", "NP")]
    subject = graph.find(".//edge[@label='SBJ']").get("idref")
    assert [edge.attrib for edge in graph.iterfind(".//t[@pos='-NONE-']/secedge")] == [
        {"label": "*", "idref": subject}
    ]
    assert names[graph.get("root")] == "TOP" and "A&B" in names.values()


def test_tiger_gives_whole_trees_back():
    gapped = parse_tree("(TOP (S (S (NP-SBJ-1 (NNS Ants)) (VBD ran)) (S (NP-SBJ=1 (NNS wrens)))))")
    assert take_in(export("tiger", TREE, gapped)) == [TREE, gapped]
    with pytest.raises(InputError, match="cannot hold"):
        export("tiger", Tree("S", (Leaf("NN", "bell\a"),)))


def negra(*rows):
    return "%% a corpus\n#FORMAT 4\n#BOT ORIGIN\n0 x\n#EOT ORIGIN\n#BOS 1\n" + "\n".join(rows) + "\n#EOS 1\n"


def test_punctuation_on_the_root_is_no_discontinuity():
    rows = [
        "Ja ja ITJ -- DM 500",
        "( -- $( -- -- 0",
        "gut gut ADJD -- HD 500 XX 501 %% note",
        ". -- $. -- -- 0",
    ]
    (tree,) = take_in(negra(*rows, "#500 -- AP -- PD 501", "#501 -- S -- -- 0"))
    assert str(tree) == "(TOP (S (AP-PD (ITJ Ja) ($-LRB- -LRB-) (ADJD gut))) ($. .))"


def test_a_discontinuous_tree_is_reported_and_saved_with_its_positions(tmp_path):
    rows = ["Das d PDS -- OA 500", "will w VMFIN -- HD 501", "lesen l VVINF -- HD 500"]
    (tmp_path / "a.export").write_text(negra(*rows, "#500 -- VP -- OC 501", "#501 -- S -- -- 0"))
    document = StoredDocument.open(tmp_path / "a.export")
    assert "Discontinuous trees: 1, from line 6" in document.notices[-1]
    assert document[0].damage.words == ("Das", "will", "lesen")
    document.save_as(document.suggested_path)
    assert (
        tmp_path / "a.mrg"
    ).read_text() == "(TOP (S (VP-OC (PDS 0=Das) (VVINF 2=lesen)) (VMFIN 1=will)))\n"


@pytest.mark.parametrize(
    "name", ["columns.gold_conll", "tiger.xml", "negra.export", "dependencies.conllu", "chunked.pos"]
)
def test_saving_goes_to_a_bracket_file_and_leaves_the_original_alone(tmp_path, name):
    data = (MORE / f"other-{name}").read_bytes()
    (tmp_path / name).write_bytes(data)
    document = StoredDocument.open(tmp_path / name)
    change(document, 0, comment="seen")
    for refused in (
        document.save,
        lambda: document.save_as(tmp_path / name),
        lambda: document.save_as(tmp_path / "b.conllu"),
    ):
        with pytest.raises(InputError):
            refused()
    document.save_as(document.suggested_path)
    assert (
        list(StoredDocument.open(document.path)) == list(document) and (tmp_path / name).read_bytes() == data
    )


def test_given_tags_are_pins_and_no_change():
    document = StoredDocument.open(MORE / "other-dependencies.conllu")
    first = document[0]
    assert first.needs_parse and first.fixes[2:4] == (RequireTag(2, "VBD"), RequireTag(3, "RB"))
    change(document, 0, comment="hm")
    document.replace(0, 1, [first])
    assert not document.is_modified


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Add/VB 1/2/CD (/( tsp\nGo/VB ./.",
            [(1, "Add 1/2 ( tsp", ["VB", "CD", "-LRB-", None]), (2, "Go .", ["VB", "."])],
        ),
        ("Go_VB a_b_NN ._.", [(1, "Go a_b .", ["VB", "NN", "."])]),
        ("\tThe/at jury/nn-tl ./.", [(1, "The jury .", ["at", "nn-tl", "."])]),
        ("Go/VB\n./.\n\nStop/VB\n", [(1, "Go .", ["VB", "."]), (4, "Stop", ["VB"])]),
        (
            "[ It/PRP ]\nran/VBD ./. ''/''\n\n[ We/PRP ]",
            [(1, "It ran . ''", ["PRP", "VBD", ".", "''"]), (4, "We", ["PRP"])],
        ),
        (
            "1\t10 000\t_\tNUM\t_\t_\t0\troot\t_\t_\n1.1\tx\t_\tX\t_\t_\t_\t_\t_\t_\n"
            "2\t0\t_\tNOUN\t_\t_\t1\tdep\t_\t_",
            [(1, "10 000 0", ["NUM", "NOUN"])],
        ),
    ],
)
def test_words_and_tags_are_kept(text, expected):
    found = sentences_of(source_of(text.encode(), None, None))
    assert [(sentence.line, " ".join(sentence.words), sentence.tags) for sentence in found] == expected


def test_a_line_end_inside_an_imported_word_is_a_space():
    text = export("tiger", *[parse_tree("(TOP (NP (NN ice) (NN a)))")] * 2).replace(
        '"ice"', '"ice&#10;cream"'
    )
    assert [tree.words for tree in take_in(text)] == [["ice cream", "a"]] * 2


def test_tiger_is_read_in_the_encoding_that_it_names():
    text = (MORE / "other-tiger.xml").read_text().replace("Frogs", "Žáby")
    for data in (text.replace("UTF-8", "ISO-8859-2").encode("iso-8859-2"), text.encode("utf-16")):
        assert take_in(data)[0].words[0] == "Žáby"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("tiger.xml", "</terminals>", "", "line 12: the XML is damaged"),
        ("tiger.xml", 'idref="s1_2"', 'idref="s9"', "line 3: .*'s9'"),
        ("tiger.xml", 'idref="s1_2"', 'idref="s1_1"', "two parents"),
        ("tiger.xml", 'idref="s1_2"', 'idref="s1_500"', "circle"),
        ("tiger.xml", "<corpus", '<!DOCTYPE c [<!ENTITY a "b">]><corpus', "line 2: .*entities"),
        ("negra.export", "#EOS 1", "", "line 2: .*#EOS"),
        ("negra.export", "HD\t501", "HD\t777", "line 5: .*#777"),
        ("negra.export", "NN\t--\tNK\t500", "NN", "line 4: "),
        ("columns.gold_conll", "(VP*)  ", "(VP*  ", "line 2: .*closing bracket"),
        ("dependencies.conllu", "2\tpump\tpump\tNOUN", "pump", "line 4: "),
        ("dependencies.conllu", "5\tstart", "1\tstart", "line 8: .*blank line"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(name, old, new, message):
    with pytest.raises(InputError, match=message):
        take_in((MORE / f"other-{name}").read_text().replace(old, new))


def test_a_documents_offsets_follow_splits_and_changed_words(tmp_path):
    text = "Jo can’t go.\r\nIt’s ice cream and the govern-\r\nment paid. Teh end."
    document = StoredDocument.from_text(text)
    parts = ["It ’s|ice cream|indeed", "and|the|govern|ment|paid|.", "The|end|."]
    sentences = [
        Sentence(tree=Tree("S", tuple(Leaf("X", word) for word in part.split("|")))) for part in parts
    ]
    document.replace(1, 3, [replace(sentence, status=Status.ACCEPTED) for sentence in sentences])
    assert document.export(tmp_path / "a.jsonl", accepted_only=True) == 3
    lines = map(json.loads, (tmp_path / "a.jsonl").read_text().splitlines())
    found = [place and text[slice(*place)] for line in lines for place in line["offsets"]]
    assert found[:6] == ["It’s", "ice cream", None, "and", "the", "govern"]
    assert found[6].endswith("ment") and found[7:] == ["paid", ".", "Teh", "end", "."]
