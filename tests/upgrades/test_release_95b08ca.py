"""Everything that the window and `espalier train` stored at 95b08ca opens whole."""

import json
import shutil

import pytest

from app.processes import runs
from app.session.settings import Settings
from parser_core import load_parser
from parser_core.agreement.comparison import compare
from parser_core.agreement.proceedings import Proceedings
from parser_core.basics.files import state_path
from parser_core.cli import main
from parser_core.corpus.activity import Activity
from parser_core.corpus.sentence import Origin, Status
from parser_core.corpus.storage.recovery import recoverable
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.models import library
from parser_core.project.file import find_project
from parser_core.trees.fixes import Forbid, Require, RequireFunctionTags, RequireTag, empty_pins
from parser_core.trees.wordless import NodeName
from tests.corpus.bracket_samples import FIXTURES, change

ACCEPTED, IN_PROGRESS, FLAGGED, UNTOUCHED = (
    Status.ACCEPTED,
    Status.IN_PROGRESS,
    Status.FLAGGED,
    Status.UNTOUCHED,
)


@pytest.fixture
def stored(tmp_path, monkeypatch):
    root = shutil.copytree(FIXTURES / "stored-95b08ca", tmp_path.resolve() / "stored")
    monkeypatch.setenv("ESPALIER_HOME", str(root / "home"))
    for file in root.glob("home/**/*.json*"):
        text = file.read_text(encoding="utf-8")
        if "/SAMPLES" in text:
            file.write_bytes(text.replace("/SAMPLES", json.dumps(root.as_posix())[1:-1]).encode())
    return root


def touched(document):
    return {
        at + 1: (each.status, each.comment, each.annotator)
        for at, each in enumerate(document)
        if each.status is not UNTOUCHED or each.comments
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (
            "project/trees.mrg",
            {1: (ACCEPTED, "café <b>ok</b>", "Ásta"), 2: (ACCEPTED, "", "Ásta"), 3: (FLAGGED, "ask", "")},
        ),
        ("project/predicted.mrg", {1: (IN_PROGRESS, "", ""), 2: (ACCEPTED, "", "Ásta")}),
        ("project/afresh.mrg", {1: (IN_PROGRESS, "", "")}),
        ("project/noticed.mrg", {1: (IN_PROGRESS, "seen", "")}),
        ("project/overwritten.mrg", {1: (UNTOUCHED, "mine", "")}),
        ("project/overwritten.mrg.bak", {1: (UNTOUCHED, "theirs", "")}),
        ("cut-short/trees.mrg", {1: (IN_PROGRESS, "new", "")}),
        ("crashed/trees.mrg", {1: (ACCEPTED, "", "Ásta")}),
        ("legacy/gb.mrg", {1: (ACCEPTED, "", "Ásta")}),
    ],
)
def test_state_files_open_and_are_the_same_after_a_save(stored, name, expected):
    path, data = stored / name, (stored / name).read_bytes()
    document = StoredDocument.open(path, encoding=Settings().encoding_of(path))
    assert (touched(document), document.notices, document.draft) == (expected, [], "overwritten" in name)
    document.save()
    again = StoredDocument.open(path, encoding=Settings().encoding_of(path))
    assert (list(again), again.gone(), again.draft) == (list(document), document.gone(), document.draft)
    assert path.read_bytes() == data and json.loads(state_path(path).read_bytes())["version"] == 3


def test_fixes_origins_notices_and_gone_comments(stored):
    trees, predicted, afresh, noticed = (
        StoredDocument.open(stored / "project" / f"{name}.mrg")
        for name in ("trees", "predicted", "afresh", "noticed")
    )
    assert [each.fixes for each in trees][:3] == [
        (Require(0, 2, "NP"), RequireTag(2, "VBN")),
        (),
        (Forbid(2, 4),),
    ]
    assert [gone.state.comments[0].text for gone in trees.gone()] == ["this one goes"]
    assert [each.origin for each in predicted] == [Origin.PREDICTED, Origin.ONCE_ACCEPTED]
    assert predicted[0].fixes == (
        *empty_pins(predicted[0].tree, [4]),
        Require(0, 2, "NP"),
        RequireFunctionTags(NodeName(0, 2, "NP"), ("SBJ", "TPC")),
        Require(4, 7, "PP"),
        RequireFunctionTags(NodeName(4, 7, "PP"), ("LOC", "TMP")),
    )
    assert afresh[0].fixes == (
        RequireFunctionTags(NodeName(0, 1, "NP"), ("SBJ",)),
        RequireFunctionTags(NodeName(2, 5, "PP"), ("DIR",)),
    )
    assert noticed[0].notice == "Another program changed this tree."


def test_journals_are_recovered_and_can_be_recovered_again_after_more_work(stored):
    for more in ("", "more"):
        pasted, file = (
            StoredDocument.recover(item) for item in sorted(recoverable(), key=lambda item: item.name)
        )
        assert touched(pasted) == {1: (ACCEPTED, "pasted", "Ásta")} and pasted[1].tree.words[0] == "Nobody"
        assert touched(file) == {
            1: (ACCEPTED, "half a thou", "Ásta"),
            2: (IN_PROGRESS, more, ""),
            4: (IN_PROGRESS, "", ""),
            5: (IN_PROGRESS, "", ""),
        }
        assert (len(file), file[1].words[0], file[3].words) == (7, "Slates", ("Dust", "rose"))
        assert [text[:7] for text in file.typing.values()] == ["(NP( (S"] and [*file.typed_at.values()] == [2]
        change(file, 1, comment="more")
        for document in (pasted, file):
            document.close(keep_recovery=True)


def test_the_adjudication_keeps_its_choices(stored):
    paths = stored / "compare" / "a.mrg", stored / "compare" / "b.mrg"
    proceedings = Proceedings(*paths, compare(*paths).disagreements)
    assert [proceedings.case_of(each).choices for each in proceedings.disagreements] == [{0: 1}, {0: 0}, {}]


def test_settings_project_and_activity(stored):
    settings, trees = Settings(), stored / "project" / "trees.mrg"
    assert [settings.get(key, "") for key in ("theme", "view", "annotator")] == ["dark", "outline", "Ásta"]
    assert (settings.get("keys", {}), settings.place_in(trees), settings.problem) == ({"flag": ["Q"]}, 2, "")
    assert "relabel to IN" in settings.get("script", "")
    project = find_project(trees)
    assert (tuple(project.scheme_settings["labels"]), project.disabled_labels) == (("HEADING",), ("NML",))
    assert [(rule.pattern, rule.language) for rule in project.rules] == [
        ("/^PP/", "tgrep"),
        ("@VP <# VBN", "tregex"),
    ]
    days = Activity().days()
    work = days["2026-12-30", "trees.mrg"]
    assert (len(days), work.sentences, work.words, work.fixes) == (4, 2, 8, 2)


def test_models_parse_as_they_did(stored):
    tiny = "(TOP (NP-SBJ (NP-SBJ (IN the) (IN goat)) (NP-SBJ (VBD slept) (. .))))"
    learnt = "(TOP (S (NP-SBJ (DT the) (IN goat)) (VBD slept) (. .)))"
    imported = library.import_model(stored / "tiny.espalier-model").name
    for name, tree in {"tiny": tiny, "tiny-learnt-1": learnt, "unfinished": tiny, imported: tiny}.items():
        assert (
            str(load_parser(library.folder_for(name)).analyze(["the", "goat", "slept", "."]).decode()) == tree
        )
    assert not load_parser(library.folder_for("tiny-learnt-1")).reads_forms  # It may have learnt lemmas.


def test_the_unfinished_run_resumes(stored):
    run = runs.take_unfinished_run()
    assert run.name == "unfinished" and run.can_resume
    assert main(["train", "--job", str(run.job_file), "--resume", "--epochs", "1"]) == 0
