from app.processes.asker import Asker
from app.processes.parser_client import ParserClient, State
from parser_core.parsing.setup import Setup
from parser_core.worker.parsing import Parse
from parser_core.worker.protocol import Failure
from tests.app.driver import PATIENCE_MS


def test_a_sentence_that_crashes_the_worker_is_given_up_and_the_others_are_parsed(editor, tmp_path):
    editor.open(tmp_path / "a.txt", "POISON here\n\nThe rain fell\n")
    editor.wait(lambda: editor.session.document[1].tree)
    assert "stopped on this sentence" in editor.window.header.state.text()
    assert editor.client.state is State.READY


def test_editing_goes_on_when_the_model_cannot_be_loaded(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "(S (NN rain) (VBD fell))")
    editor.client.load("broken")
    editor.settle()
    assert "the model is damaged" in editor.window.editor.banner.label.text()
    editor.type("NP\n")
    assert (0, 1, "NP") in editor.tree.brackets() and editor.window.editor.settings.get("model", "") == ""
    editor.window.editor.banner.buttons["Use the built-in model"].click()
    editor.settle()
    assert editor.client.state is State.READY and editor.window.editor.banner.isHidden()


def test_labels_that_are_switched_off_are_not_offered(editor):
    editor.client.set_up(Setup(disabled_labels=frozenset({"PP"})))
    editor.settle()
    assert editor.session.vocabulary.names("labels") == ["NP", "VP", "S", "ADVP"]


def test_the_worker_leaves_the_other_cores_to_the_window(editor):
    editor.settle()
    assert editor.client.process.processEnvironment().value("OPENBLAS_NUM_THREADS") == "1"


def test_a_worker_that_cannot_start_fails_its_requests(qtbot, tmp_path):
    client, errors = ParserClient([str(tmp_path / "absent")]), []
    client.load()
    Asker(client, client).ask(Parse(["rain"]), errors.append, errors.append)
    qtbot.waitUntil(lambda: bool(errors), timeout=PATIENCE_MS)
    assert client.state is State.FAILED and errors == [Failure(client.error)]


def test_an_urgent_question_overtakes_background_ones_and_a_replaced_one_is_silent(editor):
    editor.settle()
    answered, (first, second) = [], (Asker(editor.client, editor.session) for _ in range(2))
    first.ask(Parse(["rain"]), lambda _: answered.append("replaced"), background=True)
    first.when_answered(lambda: answered.append("after the replaced one"))
    first.ask(Parse(["snow"]), lambda _: answered.append("background"), background=True)
    second.ask(Parse(["hail"]), lambda _: answered.append("urgent"))
    assert first.awaited == Parse(["snow"])
    editor.settle()
    assert answered == ["urgent", "background"] and first.awaited is None


def test_a_paused_question_is_sent_only_when_the_user_waits_for_it(editor):
    editor.settle()
    answered, asker = [], Asker(editor.client, editor.session)
    asker.ask(Parse(["rain"]), lambda _: answered.append("taken"), background=True, pause_ms=3_600_000)
    assert editor.client.is_idle
    asker.when_answered(lambda: answered.append("then"))
    editor.settle()
    assert answered == ["taken", "then"]
