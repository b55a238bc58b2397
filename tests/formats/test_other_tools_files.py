"""Files as other tools write them. Each sample is of a kind that a public bug report shows."""

import json
from pathlib import Path

import pytest

from parser_core.basics.errors import InputError
from parser_core.basics.fingerprints import fingerprint
from parser_core.cli import main
from parser_core.corpus.reading import read_trees, sentence_sources, sentences_of
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.table import TEXT, format_of
from parser_core.trees.lemmas import stored_lemma
from tests.corpus.bracket_samples import set_word

SAMPLES = Path(__file__).parents[1] / "fixtures" / "formats-reports"


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # Other tests' journals are collected late.
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("coded.cod", "The miller ground rye . | He slept ."),
        ("numbered.out", "The miller ground rye ."),
        ("version.psd", "Owls-owl hunt-hunt"),
        ("chtb_9001.fid", "我们 迟到 了 。"),
        ("zero-parsed.mrg", "The gauge showed 0 litres ."),
        ("klammer.penn", "Die Fähre fährt *LRB* bald *RRB* ."),
        ("talk.pos", "I think there boat left early ."),
        (
            "speech.txt",
            '" Is it raining ? " Marta asked . | " Shut the window ! " Tomas shouted . | Nobody moved .',
        ),
        ("acute.txt", "I do n´t think it ´s here ."),
        ("entities.txt", 'Fish & chips were served . | She said " no " twice .'),
        ("dotnet.txt", "We moved to .NET last year ."),
    ],
)
def test_the_words_are_the_texts_own(name, expected):
    (source,) = sentence_sources(SAMPLES / name)
    assert " | ".join(" ".join(sentence.words) for sentence in sentences_of(source)) == expected


@pytest.mark.parametrize(
    "leaf", ["(Z 0)", "(_ *)", "(Mc 0)", "(C=-- 0)", "(SW *)", "($( *RRB*)", "(ITJ *sigh*)"]
)
def test_a_zero_or_a_star_under_an_ordinary_tag_is_a_word(leaf):
    assert len(parse_tree(f"(S {leaf.replace('$(', '$*LRB*')} (N x))").words) == 2


@pytest.mark.parametrize(
    "leaf", ["(C 0)", "(WNP-1 0)", "(NP-SBJ *pro*)", "(P *に*)", "(FP *ICH*-1)", "(BEN *)"]
)
def test_the_historical_treebanks_empty_elements_are_no_words(leaf):
    assert parse_tree(f"(IP {leaf} (N x))").words == ["x"]


@pytest.mark.parametrize(
    "header", ["<HEADLINE> Rain (again) </HEADLINE>", "<DATE>\n1998-05-11\n</DATE>", "<DOCNO> 7 of 9"]
)
def test_text_in_a_header_is_a_comment(tmp_path, header):
    (path := tmp_path / "a.fid").write_text(f"<DOC>\n{header}\n<S>( (IP (NN a) (VV b)) )</S>\n</DOC>\n")
    assert [sentence.words for sentence in StoredDocument.open(path)] == [("a", "b")]


@pytest.mark.parametrize(
    "text",
    [
        "(3 (2 It) (4 (2 is) (3 good)))",
        "(0 NODE (1 IP (2 PRO It) (4 BEP is) (6 ADJ good))\n (8 ID A,1))",
        "(NODE (1 IP (2 PRO It) (4 BEP is) (6 ADJ good))\n (ID A,1))",
        "( (IP (PRO It) (COMMENT {check}) (BEP is) (ADJ good)))",
        "( (smain (pron It) (verb is)) (adj good))",
        "( S ( NP It ) ( VP is ( ADJP good ) ) )",
    ],
)
def test_unusual_trees_are_read_and_not_refused(tmp_path, text):
    (path := tmp_path / "a.out").write_text(text)
    assert [tree.words for tree in read_trees(path)] == [["It", "is", "good"]]


def test_features_are_no_part_of_a_tag_and_outlive_an_edit(tmp_path):
    (path := tmp_path / "a.ptb").write_bytes(data := (SAMPLES / "bac-gold.ptb").read_bytes())
    document = StoredDocument.open(path)
    assert document[0].tree.tags == ["DET", "NC", "V", "PONCT"]
    assert stored_lemma(document[0].tree.word_leaves()[2]) == "partir"
    set_word(document, 0, "bateau")
    assert document.to_bytes() == data.replace(b"## bac)", b"## bateau)")


@pytest.mark.parametrize(
    ("gold", "parsed"), [(f"{name}-gold.*", f"{name}-parsed.*") for name in ("s1", "zero", "bac")]
)
def test_equal_trees_in_two_spellings_score_in_full(capsys, gold, parsed):
    assert main(["evaluate", *(str(next(SAMPLES.glob(name))) for name in (gold, parsed)), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["f1"] == 100


@pytest.mark.parametrize(
    "sample",
    [
        *("binary.txt", "bae.txt", "chunks.txt", "sinica-a.txt", "owls.cgel"),
        "((The ferry) ((left early) .))",
        "( The ( ferry left ) )\n( We ( missed it ) )",
        "( ( I ( saw ( the USA ) ) ) . )",
        "(S (NP the/at ferry/nn) left/vbd)",
        '(VP :Head (V :t "go" :p "."))',
        "S(theme:NP(Head:Nab:火車)|Head:VA11:出發) ",
        "(S (NP The_DT ferry_NN) (VP left_VBD))",
        "[S [NP [D the] [N ferry]] [VP [V left]]]",
        "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))",
        "(<T S[dcl] 1 2> (<L NP PRP PRP We NP>) (<L S[dcl]\\NP VBD VBD left S[dcl]\\NP>) )",
    ],
)
def test_what_would_be_misread_is_refused_with_the_reason(tmp_path, sample):
    (path := tmp_path / "a.txt").write_bytes(
        sample.encode() if " " in sample else (SAMPLES / sample).read_bytes()
    )
    with pytest.raises(InputError, match="does not read: convert it to trees"):
        sentence_sources(path)


@pytest.mark.parametrize(
    "text",
    ["Many agree (see Smith (2001), Jones (2003)).", "Pick one: (a) tea [hot (or not)], (b) milk/water."],
)
def test_prose_with_brackets_is_not_refused(text):
    assert format_of(text, None) is TEXT


GRAPH = (
    '<s id="s"><graph root="n"><terminals><t id="t" word="{}" pos="NN"/></terminals><nonterminals>'
    '<nt id="e" cat="VP"/><nt id="n" cat="S"><edge idref="t"/><edge idref="e"/></nt></nonterminals></graph></s>'
)


def tiger(folder, external):
    folder.mkdir(exist_ok=True)
    body = f'<subcorpus name="a" external="file:{external}"/>'
    (folder / "main.xml").write_text(f'<corpus id="c"><body>{body}{GRAPH.format("last")}</body></corpus>')
    return folder / "main.xml"


def test_tiger_takes_in_its_subcorpus_once_and_drops_a_node_without_children(tmp_path):
    (tmp_path / "part one.xml").write_text(f'<subcorpus name="a">{GRAPH.format("first")}</subcorpus>')
    expected = ["(TOP (S (NN first)))", "(TOP (S (NN last)))"]
    assert list(map(str, read_trees(tiger(tmp_path, "part%20one.xml")))) == expected
    with pytest.warns(match="passed over part one.xml"):
        assert list(map(str, read_trees(tmp_path))) == expected


@pytest.mark.parametrize("external", ["../outside.xml", "main.xml", "missing.xml"])
def test_a_subcorpus_must_be_another_file_in_the_folder(tmp_path, external):
    (tmp_path / "outside.xml").write_text(f'<subcorpus name="a">{GRAPH.format("first")}</subcorpus>')
    with pytest.raises(InputError, match=Path(external).name):
        read_trees(tiger(tmp_path / "corpus", external))


def test_a_negra_word_may_look_like_a_node(tmp_path):
    words = ["#1234", "#EOS", "#500", "#777"]
    rows = "".join(f"{word} XY -- NK 500\n" for word in words)
    (path := tmp_path / "a.export").write_text(f"#BOS 1 0 0 1\n{rows}#500 NP -- -- 0\n#EOS 1\n")
    assert [(tree.words, tree.brackets()) for tree in read_trees(path)] == [(words, [(0, 4, "NP")])]


def test_a_file_that_was_annotated_in_an_earlier_release_is_not_refused(tmp_path):
    (path := tmp_path / "a.mrg").write_text(
        "(S (NP_SBJ 나/NP+는/JX) (VP (NP 집/NNG) (VP 가/VV)))\n", encoding="utf-8"
    )
    with pytest.raises(InputError, match="tags inside its words"):
        StoredDocument.open(path)
    record = {"id": fingerprint(path.read_bytes()), "status": "flagged", "comment": "ask"}
    state = {"format": "espalier-state", "version": 2, "draft": False, "sentences": [record]}
    (tmp_path / "a.mrg.espalier").write_text(json.dumps(state))
    assert StoredDocument.open(path)[0].comment == "ask"
