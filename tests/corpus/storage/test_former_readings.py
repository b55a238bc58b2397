from pathlib import Path

import pytest

from parser_core.corpus.storage.former_readings import as_released
from parser_core.corpus.storage.stored import StoredDocument


@pytest.mark.parametrize(
    ("text", "then", "now"),
    [
        ('"Is it raining?" Marta asked.', 2, 1),
        ("เด็กไปโรงเรียนทุกวัน วันนี้อากาศดีมาก", 1, 2),
        ("<DATE>2001</DATE>\n( (IP (NN a) (VV b)) )\n( (IP (NN c) (VV d)) )\n", 3, 2),
    ],
)
def test_an_old_journal_counts_sentences_as_its_release_did(text, then, now):
    assert len(as_released(text.encode(), None, False, None, 2)) == then
    assert len(StoredDocument.from_text(text)) == now


def test_work_on_a_file_that_is_refused_today_is_recovered():
    assert len(as_released(b"(S (NP The/DT ferry/NN) left/VBD)\n", Path("a.mrg"), False, None, 2)) == 1
