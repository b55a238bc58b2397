"""Tables 1 and 2 of Collobert (2011), repeated on MASC with the paper's own scorers.

python -m tests.benchmarks.paper_tables [--table 1|2] [--epochs N] [--set masc/test]
"""

import tempfile
import time
from pathlib import Path

from parser_core.models.architectures import load_parser
from parser_core.training.comparison import ScoreSheet
from parser_core.training.job import Job, TrainingSource
from parser_core.training.loop import train
from parser_core.trees.scoring import without_repeats
from tests.benchmarks.corpora import benchmark_options, sentences

VECTORS = "sentence-transformers/all-MiniLM-L6-v2"
SHORT = {"architecture": "gtn-window", "max_words": 15, "epochs": 6}
LONG = {"max_words": 100, "vectors": VECTORS, "epochs": 4}
TABLES = {
    1: {
        "plain": SHORT | {"use_tags": False},
        "vectors": SHORT | {"use_tags": False, "vectors": VECTORS},
        "tags": SHORT,
        "vectors and tags": SHORT | {"vectors": VECTORS},
    },
    2: {"window": LONG | {"architecture": "gtn-window"}, "sentence": LONG | {"architecture": "gtn-sentence"}},
}
LENGTHS = {1: (15,), 2: (15, 40, 100)}


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--table", type=int, choices=TABLES)
    arguments.add_argument("--epochs", type=float)
    arguments.add_argument("--set", default="masc/test")
    options = arguments.parse_args()
    gold = list(map(without_repeats, sentences(options, options.set)))
    for table in [options.table] if options.table else TABLES:
        print(f"Table {table}: recall / precision / F1 up to {LENGTHS[table]} words, and CPU minutes")
        for name, settings in TABLES[table].items():
            with tempfile.TemporaryDirectory() as folder:
                dev = Path(folder, "dev.mrg")
                fitting = [t for t in sentences(options, "masc/dev") if len(t.words) <= settings["max_words"]]
                dev.write_text("".join(f"{tree}\n" for tree in fitting), encoding="utf-8")
                began, model = time.process_time(), str(Path(folder, "model"))
                sources = (TrainingSource(str(options.treebanks / "masc/train")),)
                budget = {"epochs": options.epochs} if options.epochs else {}
                train(Job(sources, model, (str(dev),), paper_preprocessing=True, **settings | budget))
                minutes, parser = (time.process_time() - began) / 60, load_parser(model)
            scores = [
                ScoreSheet(parser, [t for t in gold if len(t.words) <= most]).extend().total
                for most in LENGTHS[table]
            ]
            cells = " | ".join(f"{s.recall:.1f} / {s.precision:.1f} / {s.f1:.1f}" for s in scores)
            print(f"| {name} | {cells} | {minutes:.1f} |", flush=True)


if __name__ == "__main__":
    main()
