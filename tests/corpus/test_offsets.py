"""Words keep their places in the source text through saves."""

import json

from parser_core.cli import main
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.tree import Leaf, Tree
from tests.corpus.bracket_samples import line

TEXT = "Pears  fell.\r\nThey didn't rot, though.\n\nYes.\n\nYes."


def flat(*words):
    return Sentence(tree=Tree("TOP", (Tree("S", tuple(Leaf("NN", word) for word in words)),)))


def saved(folder):
    document = StoredDocument.from_text(TEXT)
    document.replace(0, 4, [flat(*each.words) for each in document])
    document.save_as(folder / "a.mrg")
    return document.path


def spelt(export):
    rows = [json.loads(row) for row in export.read_text().splitlines()]
    return [[span and TEXT[span[0] : span[1]] for span in row.get("offsets", ())] for row in rows]


def test_the_command_exports_the_offsets_of_a_saved_text(tmp_path):
    assert main(["export", str(saved(tmp_path)), "-o", str(tmp_path / "a.jsonl")]) == 0
    assert spelt(tmp_path / "a.jsonl")[:2] == [
        ["Pears", "fell", "."],
        ["They", "did", "n't", "rot", ",", "though", "."],
    ]
    assert [json.loads(row)["offsets"][0] for row in (tmp_path / "a.jsonl").open()][2:] == [
        [40, 43],
        [46, 49],
    ]


def test_they_follow_edits_in_later_sittings_and_by_other_programs(tmp_path):
    document = StoredDocument.open(saved(tmp_path))
    document.replace(1, 2, [flat("They", "didn't", "rot"), flat(",", "though", "really", ".")])
    document.save()
    document.path.write_text(line("new") + document.path.read_text())
    document = StoredDocument.open(document.path)
    document.replace(3, 5, [flat(",", "though", "really", ".", "Yes", ".")])
    document.save()
    StoredDocument.open(document.path).export(tmp_path / "a.jsonl")
    assert spelt(tmp_path / "a.jsonl") == [
        [],
        ["Pears", "fell", "."],
        ["They", "didn't", "rot"],
        [",", "though", None, ".", "Yes", "."],
        ["Yes", "."],
    ]
