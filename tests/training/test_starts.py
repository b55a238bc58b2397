from parser_core import load_parser
from parser_core.encoder.fetching import fetch_encoder
from parser_core.formats.brackets.reader import parse_tree
from parser_core.models import format as model_format
from parser_core.training.job import Job, TrainingSource
from parser_core.training.loop import train
from parser_core.training.starts import choose_start
from tests.learning.test_parser import NOUNS, historical
from tests.tiny import tiny_trees, write_encoder

FOREIGN = [historical(subject, thing) for subject in ["", *NOUNS[:2]] for thing in NOUNS]


def test_trees_that_the_english_model_parses_well_start_from_it():
    start = choose_start(tiny_trees(6))
    assert (start.folder, start.heads) == (model_format.find_model(), None)
    assert "English model" in start.choice


def test_in_another_scheme_the_encoder_that_tells_more_about_the_trees_is_taken(tmp_path):
    fetch_encoder(write_encoder(tmp_path / "encoder"))  # It knows none of these words.
    nouns, verbs = (
        ["dogs", "cats", "birds", "cows", "men", "girls"],
        ["ran", "sang", "slept", "fell", "left", "died"],
    )
    trees = [
        parse_tree(f"(FRAG (QP ({tag} {word})))")
        for tag, words in (("N", nouns), ("V", verbs))
        for word in words
    ]
    start = choose_start(trees)
    assert start.heads.is_blank and "Starting from the English encoder" in start.choice


def test_with_no_multilingual_encoder_nothing_is_downloaded_and_the_choice_says_so():
    start = choose_start([parse_tree(str(tree).replace("NP", "DP")) for tree in FOREIGN[:3]])
    assert start.heads.is_blank and "needs a download" in start.choice


def test_a_start_that_learns_is_trained_into_a_model_that_needs_no_cache(tmp_path, monkeypatch):
    fetch_encoder(write_encoder(tmp_path / "encoder"))
    (tmp_path / "a.psd").write_text("\n".join(map(str, FOREIGN)))
    job = Job(
        (TrainingSource(str(tmp_path / "a.psd")),),
        str(tmp_path / "model"),
        start_from="multilingual",
        epochs=4,
    )
    events = []
    assert train(job, events.append)["after"]["sentences"] == 2
    assert {"checked", "started", "step", "closing"} <= {event["event"] for event in events}
    monkeypatch.setenv("ESPALIER_HOME", str(tmp_path / "elsewhere"))
    parser = load_parser(tmp_path / "model")
    assert parser.trains and set(parser.inventory.categories) == {"IP", "NP"}
    assert next(parser.parse([["goat", "saw", "the", "ferry"]])).tags == ["N-N", "VBDI", "D-A", "N-A"]
