"""From a text in another language to a parser that has learnt its trees, with the real processes."""

from app.commands import saving
from app.commands.fetching import EncoderFetcher
from app.features.learning.heads import HeadsKeeper
from app.features.learning.start_dialog import StartDialog
from app.features.learning.status import LearningStatus
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.encoder import cache
from parser_core.project.file import find_project
from tests.languages import GERMAN
from tests.tiny import write_encoder

TREE = "(SATZ (NG (ART Der) (ADJ alte) (SUB Gärtner)) (VERB schlief) (PUNKT .))\n"


def learnt(driver, count):
    heads = driver.window.editor.part(HeadsKeeper)
    driver.wait(lambda: heads.trouble or (heads.learnt is not None and len(heads.learnt) == count))
    driver.wait(lambda: not heads.is_learning)
    driver.settle()
    assert not heads.trouble


def test_a_project_learns_its_own_labels_and_keeps_them_through_a_kill_and_a_restart(launch, tmp_path):
    driver = launch(real=True)
    editor = driver.window.editor
    driver.open(tmp_path / "garten.txt", f"Es regnet.\n\n{GERMAN}\n\nDer alte Gärtner lachte.")
    driver.window.notices.language.buttons["Start a project in this language…"].click()
    dialog = driver.dialog(StartDialog)
    assert dialog.start_button.text() == "Download and start" and "1.1 GB" in dialog.usual.text()
    dialog.encoder_folder.setText(str(write_encoder(tmp_path / "encoder")))
    dialog.start_button.click()
    driver.activate()
    learnt(driver, 0)
    project = tmp_path / "garten-treebank"
    assert driver.session.path == project / "garten.mrg" and find_project(project).start == "multilingual"
    assert "first tree is yours" in editor.part(LearningStatus).banner.label.text()
    assert driver.tree is None and driver.session.vocabulary.names("labels") == []

    editor.part(HeadsKeeper).client.process.kill()
    driver.type("tPRO\nP\nPUNKT\n")
    assert driver.tree.tags == ["PRO", "P", "PUNKT"] and editor.prompt.isHidden()
    driver.press("Ctrl+A")
    driver.type("SATZ\n")
    assert driver.tree.brackets() == [(0, 3, "SATZ")] and not driver.session.scheme.function_tags
    driver.press("Return")
    learnt(driver, 1)
    assert driver.session.scheme.labels == ("SATZ",)
    assert set(driver.tree.tags) <= {"PRO", "P", "PUNKT"} and driver.tree.brackets()[0][2] == "SATZ"
    assert editor.part(LearningStatus).label.text() == "Learnt 1 tree"
    driver.press("Ctrl+S")
    assert StoredDocument.open(project / "garten.mrg").progress().accepted == 1

    editor.actions.run("learn")  # Now only the cache can tell a new window what was learnt.
    driver.window.close_now()
    again = launch(real=True)
    again.open(project / "garten.mrg")
    again.wait(lambda: again.client.info.get("labels") == ["SATZ"])
    assert again.window.editor.part(HeadsKeeper).client.process is None


def test_existing_trees_are_copied_as_accepted_and_bad_choices_are_named(editor, tmp_path):
    (trees := tmp_path / "alt.mrg").write_text(TREE * 2, encoding="utf-8")
    editor.press("Ctrl+Shift+N")
    dialog = editor.dialog(StartDialog)
    for field, path, cause in (
        (dialog.text, "", "Choose a text"),
        (dialog.trees, tmp_path / "absent.mrg", "no such file"),
        (dialog.encoder_folder, tmp_path, "config.json"),
    ):
        field.setText(str(path))
        dialog.start_button.click()
        assert cause in dialog.problem.text()
    assert [file.name for file in tmp_path.iterdir()] == ["alt.mrg"]
    dialog.trees.setText(str(trees))
    dialog.no_encoder.setChecked(True)
    dialog.start_button.click()
    editor.wait(lambda: editor.session.path)
    assert editor.session.path == tmp_path / "alt-treebank/alt.mrg" and editor.client.model == "scratch"
    assert editor.session.document.progress().accepted == 2
    assert StoredDocument.open(trees).progress().accepted == 0


def test_edits_to_the_open_text_survive_the_start_of_a_project_around_it(editor, tmp_path):
    editor.open(tmp_path / "a.txt", GERMAN)
    saving.save_to(editor.window.editor, tmp_path / "a.mrg")
    editor.type("NG\n")
    editor.press("Ctrl+Shift+N")
    dialog = editor.dialog(StartDialog)
    dialog.folder.setText(str(tmp_path))
    dialog.folder.setModified(True)
    dialog.no_encoder.setChecked(True)
    dialog.start_button.click()
    assert editor.client.model == "scratch" and editor.tree.brackets() == [(0, 1, "NG")]


def test_a_fresh_clone_asks_before_the_download(launch, tmp_path):
    driver = launch(real=True)
    (tmp_path / "espalier.toml").write_text('start = "multilingual"')
    driver.open(tmp_path / "a.txt", GERMAN)
    banner = driver.window.editor.part(EncoderFetcher).banner
    assert "1.1 GB" in banner.label.text() and "Download" in banner.buttons
    assert driver.session.vocabulary.names("tags") == []
    assert driver.window.editor.banner.isHidden() and not cache.encoder_file().parent.exists()
    driver.open(tmp_path.parent / f"{tmp_path.name}.txt", "The rain fell.")
    assert banner.isHidden() and driver.tree


def test_a_start_says_that_it_needs_torch_to_learn_and_goes_on_once_that_is_installed(
    no_torch, launch, tmp_path
):
    driver = launch(real=True)
    (tmp_path / "espalier.toml").write_text('start = "scratch"')
    driver.open(tmp_path / "a.txt", "Es regnet.")
    status = driver.window.editor.part(LearningStatus)
    driver.wait(lambda: "needs PyTorch" in status.banner.label.text())
    assert driver.window.editor.part(HeadsKeeper).client.process is None
    status.banner.buttons["Install PyTorch…"].click()
    driver.answer("Install")
    driver.wait(lambda: "The first tree is yours" in status.banner.label.text())
