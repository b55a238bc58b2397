import json

import pytest

from parser_core.agreement.adjudication import Adjudication
from parser_core.agreement.comparison import compare
from parser_core.agreement.saving import save_adjudicated
from parser_core.basics.errors import InputError
from parser_core.cli import main
from parser_core.corpus.reading import read_trees
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument
from tests.agreement.test_adjudication import FIRST, SECOND
from tests.corpus.bracket_samples import change, line
from tests.edits.editing_examples import ATTACHMENT, GAPPED, PASSIVE, RELATIVE


def treebank(path, *trees):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{tree}\n" for tree in trees))
    return path


def test_sentences_are_aligned_around_extra_and_corrected_ones(tmp_path):
    first = treebank(tmp_path / "a.mrg", PASSIVE, ATTACHMENT, GAPPED, RELATIVE)
    changed = [str(ATTACHMENT).replace("(PP", "(SBAR"), str(GAPPED).replace("Cups", "Mugs")]
    report = compare(first, treebank(tmp_path / "b.mrg", FIRST, PASSIVE, *changed)).report()
    lists = [report[key] for key in ("differing", "different_words", "only_in_a", "only_in_b")]
    assert lists == [[2, 3], [3], [4], [1]]
    assert (report["f1"], report["exact"], report["tags"]) == (90.91, 50, 100)
    assert report["confused_labels"] == [{"a": "PP", "b": "SBAR", "count": 1}]


def test_the_files_of_folders_are_paired_by_name(tmp_path):
    treebank(tmp_path / "a" / "1.mrg", PASSIVE)
    for side in "ab":
        treebank(tmp_path / side / "2.mrg", PASSIVE, GAPPED)
    report = compare(tmp_path / "a", tmp_path / "b").report()
    assert (report["only_in_a"], report["differing"], report["compared"]) == ([1], [], 2)


def test_a_damaged_tree_is_refused_with_its_line(tmp_path):
    damaged = treebank(tmp_path / "a.mrg", PASSIVE, str(GAPPED)[:-1])
    with pytest.raises(InputError, match="line 2"):
        compare(damaged, damaged)


def test_each_side_is_credited_to_those_who_accepted_it(tmp_path):
    document = StoredDocument.open(treebank(tmp_path / "a.mrg", PASSIVE, FIRST))
    change(document, 1, status=Status.ACCEPTED, annotator="Ann")
    document.save()
    comparison = compare(document.path, treebank(tmp_path / "b.mrg", PASSIVE, SECOND))
    assert [tuple(state.annotator for state in each.states) for each in comparison.disagreements] == [
        ("Ann", "")
    ]
    assert (comparison.report()["annotators_a"], comparison.report()["annotators_b"]) == ({"Ann": 1}, {})


def test_a_folder_is_adjudicated_file_by_file(tmp_path):
    treebank(tmp_path / "a" / "1.mrg", FIRST, PASSIVE)
    treebank(tmp_path / "a" / "2.mrg", GAPPED)
    for name, trees in {"1": [SECOND], "2": [RELATIVE, GAPPED], "3": [ATTACHMENT]}.items():
        treebank(tmp_path / "b" / f"{name}.mrg", *trees)
    decisions = []
    for disagreement in compare(tmp_path / "a", tmp_path / "b").disagreements:
        adjudication = Adjudication(disagreement.trees)
        adjudication.choices = dict.fromkeys(range(adjudication.count), 1)
        decisions.append((disagreement, adjudication.verdict("Lead")))
    save_adjudicated(tmp_path / "a", tmp_path / "b", decisions, tmp_path / "c")
    assert not compare(tmp_path / "b", tmp_path / "c").disagreements
    assert read_trees(tmp_path / "c" / "2.mrg") == [RELATIVE, GAPPED]
    assert StoredDocument.open(tmp_path / "c" / "1.mrg")[0].annotator == "Lead"


def test_agreement_counts_only_what_both_accepted(tmp_path, capsys):
    def compared(*options):
        main(["diff", str(first.path), str(second.path), "--json", *options])
        report = json.loads(capsys.readouterr().out)
        return report["compared"], report["left_out"], report["tags"] == 100, report["differing"]

    (tmp_path / "a.mrg").write_text(line("a") + line("b") + line("c"))
    (tmp_path / "b.mrg").write_text(line("a") + line("b") + line("c").replace("VBD", "VBN"))
    first, second = (StoredDocument.open(tmp_path / name) for name in ("a.mrg", "b.mrg"))
    assert compared() == (3, 0, False, [3])
    for document, accepted, expected in (
        (first, (0, 1), (2, 1, True, [3])),
        (second, (1, 2), (1, 2, True, [3])),
    ):
        for at in accepted:
            change(document, at, status=Status.ACCEPTED)
        document.save()
        assert compared() == expected
    assert compared("--all") == (3, 0, False, [3])
