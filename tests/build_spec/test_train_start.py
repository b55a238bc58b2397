from build_spec.models import train_start
from parser_core import load_parser
from parser_core.encoder.fetching import fetch_encoder
from parser_core.models import format as model_format
from tests.tiny import tiny_trees, write_encoder, write_trees


def test_the_start_is_stored_without_labels_or_encoder_and_a_variant_without_icelandic(tmp_path, monkeypatch):
    monkeypatch.setattr(train_start, "_BATCH_WORDS", 60)
    fetch_encoder(write_encoder(tmp_path / "encoder"))
    for corpus in ("masc-wide", "masc", "gum", "craft", "icepahc"):
        (tmp_path / corpus / "train").mkdir(parents=True)
        write_trees(tmp_path / corpus / "train" / "a.mrg", 10)
    start, variant = tmp_path / "start", tmp_path / "variant"
    train_start.main([str(tmp_path), "-o", str(start), "--without-icelandic", str(variant)])
    seen = [
        {it["corpus"] for it in model_format.read_card(each)["training_data"]} for each in (start, variant)
    ]
    assert seen[0] - seen[1] == {"icepahc/train"} and "tokenizer.json" not in model_format.read_files(start)
    parser = load_parser(start)
    assert parser.is_blank and parser.start.heads.weights["spans.table"].any()
    assert "NP" not in str(next(parser.parse([tiny_trees(1)[0].words])))
