import json

import pytest

from parser_core.basics.folders import recovery_folder
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument


def recovered(text, path, count):
    """From a journal of version 2, which is refused unless it counts as many sentences."""
    (folder := recovery_folder() / "old").mkdir(parents=True)
    header = {"version": 2, "path": path, "tokenized": False, "encoding": None, "count": count}
    files = {
        "original": text,
        "state": "",
        "journal.jsonl": json.dumps(header) + '\n{"draft": true, "by_user": true}\n',
    }
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())
    return StoredDocument.recover(*recoverable())


@pytest.mark.parametrize(
    ("text", "then", "now"),
    [
        ('"Is it raining?" Marta asked.', 2, 1),
        ("เด็กไปโรงเรียนทุกวัน วันนี้อากาศดีมาก", 1, 2),
        ("<DATE>2001</DATE>\n( (IP (NN a) (VV b)) )\n( (IP (NN c) (VV d)) )\n", 3, 2),
    ],
)
def test_an_old_journal_counts_sentences_as_its_release_did(text, then, now):
    assert len(recovered(text, None, then)) == then
    assert len(StoredDocument.from_text(text)) == now


def test_work_on_a_file_that_is_refused_today_is_recovered():
    assert len(recovered("(S (NP The/DT ferry/NN) left/VBD)\n", "a.mrg", 1)) == 1
