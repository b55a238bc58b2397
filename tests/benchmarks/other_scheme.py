"""Another scheme and language, all in the window: train in the Train dialog, then correct and save a .psd file.

python -m tests.benchmarks.other_scheme ../shared/treebanks/icepahc
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from app.commands import opening
from app.features.training.feature import train_dialog
from app.processes.parser_client import ParserClient, State
from app.session.settings import Settings
from app.startup import build_window
from parser_core import load_parser, read_trees
from parser_core.corpus.reading import treebank_files
from parser_core.training.comparison import ScoreSheet
from parser_core.trees.fixes import Require
from parser_core.trees.tree import Leaf


def wait_until(condition):
    while not condition():
        loop = QEventLoop()
        QTimer.singleShot(100, loop.quit)
        loop.exec()


def settle(window):
    client = window.session.client
    wait_until(lambda: client.state is not State.LOADING and client.is_idle)


def train_in_dialog(window, arguments):
    window.editor.actions.run("train")
    dialog = train_dialog(window.editor)
    choices = dialog.choices
    choices.add([arguments.corpus / "train"])
    choices.dev.setText(str(arguments.corpus / "dev"))
    choices.scratch.click()
    choices.architecture.setCurrentIndex(choices.architecture.findData(arguments.arch))
    choices.minutes.setValue(arguments.minutes)
    if arguments.epochs:
        chosen = choices.job
        choices.job = lambda: replace(chosen(), epochs=arguments.epochs)

    def press(name):
        wait_until(
            lambda: (
                dialog.problem.isVisible() or (name in dialog.buttons and dialog.buttons[name].isEnabled())
            )
        )
        assert not dialog.problem.isVisible(), dialog.problem.text()
        dialog.buttons[name].click()

    press("Check the data")
    press("Start training")
    began, used = time.monotonic(), os.times().children_user
    press("Use this model")
    print(f"training: {time.monotonic() - began:.0f} s, {os.times().children_user - used:.0f} CPU seconds")
    for name, figure in dialog.outcome.figures.items():
        print(f"dev {name}: {figure.text()}, {dialog.outcome.changes[name].text()}")
    settle(window)


def leaves(tree):
    """Words with their lemmas, empty elements, and ID and CODE notes. An empty element may change its place."""
    found = [place.node for place in tree.locate() if isinstance(place.node, Leaf)]
    return tree.words, Counter(leaf for leaf in found if not leaf.is_word)


def correct_and_save(window, original, copy, count):
    """In each of the first sentences, pins a bracket on which the new model disagrees with the file."""
    shutil.copyfile(original, copy)
    opening.open_paths(window.editor, [copy])
    session, parser, gold = window.session, load_parser(window.session.client.model), read_trees(original)
    pins = {}
    for index, tree in enumerate(gold[:count]):
        known = tree.chains()
        own = parser.analyze(tree.words).decode().chains()
        if span := next((span for span in own if own[span] != known.get(span)), None):
            session.go_to(index)
            assert session.will_redecode
            session.fix("Pin", [Require(*span, *own[span])])
            settle(window)
            pins[index] = span, own[span]
    window.editor.actions.run("save")
    wait_until(lambda: not session.document.is_modified)
    saved = read_trees(copy)
    assert list(map(leaves, saved)) == list(map(leaves, gold))
    assert all(saved[index].chains()[span] == chain for index, (span, chain) in pins.items())
    last_id = str(gold[count - 1].children[-1]).encode()
    assert copy.read_bytes().partition(last_id)[2] == original.read_bytes().partition(last_id)[2] != b""
    print(f"{len(pins)} trees corrected and saved: pins hold; ID nodes, lemmas and empty elements are whole")
    print(f"the {len(gold) - count} trees after them are the same byte for byte")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a folder with train, dev and test")
    parser.add_argument("--arch", default="gtn-window")
    parser.add_argument("--minutes", type=float, default=15)
    parser.add_argument("--epochs", type=float)
    parser.add_argument("--corrections", type=int, default=100, help="sentences to go through")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, test = QApplication([]), treebank_files(arguments.corpus / "test")[0]
    with tempfile.TemporaryDirectory() as home:
        os.environ["ESPALIER_HOME"] = home
        client = ParserClient()
        client.load()
        window = build_window(client, Settings())
        window.show()
        try:
            train_in_dialog(window, arguments)
            score = ScoreSheet(load_parser(client.model), read_trees(test)).extend().total
            print(
                f"test F1 {score.f1:.2f}, exact match {score.exact:.2f}, tags {score.tagging:.2f}", flush=True
            )
            correct_and_save(window, test, Path(home, test.name), arguments.corrections)
        finally:
            window.close_now()
    application.quit()


if __name__ == "__main__":
    main()
