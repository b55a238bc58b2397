"""Time and memory for opening, editing and saving one large file, without the window.

python -m tests.benchmarks.large_file [--trees 5000 50000] [--source FOLDER]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import psutil

from parser_core.corpus.reading import treebank_files
from parser_core.corpus.sentence import Status
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.trees.tree import Tree

TREEBANKS = Path(__file__).resolve().parents[3] / "shared" / "treebanks"


def write_large_file(path: Path, count: int, source: Path) -> None:
    """Trees of the source in their own layout, repeated as often as it takes."""
    documents = map(StoredDocument.open, treebank_files(source))
    texts = (document.bracket_text(at) for document in documents for at in range(len(document)))
    path.write_text("\n".join(islice(cycle(texts), count)) + "\n", encoding="utf-8")


def measure(path: Path) -> dict[str, float]:
    figures = {}

    def timed(name, action):
        start = time.perf_counter()
        result = action()
        figures[name] = time.perf_counter() - start
        return result

    def first_tree():
        opened = StoredDocument.open(path)
        opened.preview(0)
        return opened

    def edit_and_save():
        at = len(document) // 2
        tree = document[at].tree
        edited = Tree(tree.label, (Tree("X", tree.children),))
        document.replace(at, at + 1, [replace(document[at], tree=edited, status=Status.IN_PROGRESS)])
        document.save()

    document = timed("first tree, s", first_tree)
    timed("40 list rows, s", lambda: [document.preview(at) for at in range(len(document))[-40:]])
    timed("edit and save, s", edit_and_save)
    document.replace(0, len(document), [replace(sentence, status=Status.ACCEPTED) for sentence in document])
    timed("the same, all with state, s", edit_and_save)
    document.close()
    return figures


def reopen(path: Path) -> dict[str, float]:
    start = time.perf_counter()
    document = StoredDocument.open(path)
    document.preview(0)
    seconds = time.perf_counter() - start
    return {"first tree, all with state, s": seconds, "memory, MB": psutil.Process().memory_info().rss / 1e6}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trees", type=int, nargs="+", default=[5000, 50000])
    parser.add_argument("--source", type=Path, default=TREEBANKS / "craft")
    parser.add_argument("--stage", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.stage:
        stage, path = arguments.stage
        print(json.dumps({"measure": measure, "reopen": reopen}[stage](Path(path))))
        return
    for count in arguments.trees:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "large.mrg")
            write_large_file(path, count, arguments.source)
            print(f"{count:,} trees, {path.stat().st_size / 1e6:.1f} MB")
            for stage in ("measure", "reopen"):  # A process each, so that nothing is warm.
                command = [sys.executable, "-m", "tests.benchmarks.large_file", "--stage", stage, str(path)]
                output = subprocess.check_output(command, env=os.environ | {"ESPALIER_HOME": folder})
                for name, figure in json.loads(output).items():
                    print(f"  {name:32}{figure:8.2f}")


if __name__ == "__main__":
    main()
