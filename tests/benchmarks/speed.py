"""Words a second beside benepar, the encoder's share of the time, and the memory of `espalier parse`.

python -m tests.benchmarks.speed [--benepar-python PYTHON] [--memory 10000 100000]

PYTHON belongs to an environment of its own with benepar, transformers 4.40, torch-struct and torch.
"""

import json
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

import psutil

from parser_core.basics.processes import espalier_command
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser_alone
from tests.benchmarks.corpora import benchmark_options, sentences

ROUNDS = 2


def words_a_second(parser, texts):
    """The best round's rate, and the share of the batches' time that went to the encoder in it."""
    spent = {}

    def timed(name, function):
        def call(*arguments):
            start = time.perf_counter()
            result = function(*arguments)
            spent[name].append(time.perf_counter() - start)
            return result

        return call

    parser.scorer.encode = timed("encoder", parser.scorer.encode)
    parser.parse_batch = timed("all", parser.parse_batch)
    rounds = []
    for _ in range(ROUNDS):
        spent.update(encoder=[], all=[])
        start = time.perf_counter()
        words = sum(len(tree.words) for tree in parser.parse(texts))
        rounds.append((words / (time.perf_counter() - start), sum(spent["encoder"]) / sum(spent["all"])))
    return max(rounds)


def peak_memory(texts, count, model):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.txt")
        source.write_text("".join(" ".join(words) + "\n" for words in islice(cycle(texts), count)), "utf-8")
        command = espalier_command("parse", str(source), "--tokenized", "-o", str(Path(folder, "out.mrg")))
        process, peak = psutil.Popen([*command, "--model", str(model)], stderr=subprocess.DEVNULL), 0
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.2)
        assert len(Path(folder, "out.mrg").read_bytes().splitlines()) == count
    return peak / 1e6


def main():
    arguments = benchmark_options(__doc__)
    arguments.add_argument("--benepar-python")
    arguments.add_argument("--memory", type=int, nargs="+", metavar="SENTENCES")
    arguments.add_argument("--max-words", type=int, default=1000)
    options = arguments.parse_args()
    texts = [tree.words for tree in sentences(options, "masc/test") if len(tree.words) <= options.max_words]
    model = model_format.find_model(options.model)
    if options.memory:
        for count in options.memory:
            print(f"{count} sentences: {peak_memory(texts, count, model):.0f} MB", flush=True)
        return
    ours, share = words_a_second(load_parser_alone(model), texts)
    print(f"Espalier: {ours:.0f} words/s, {share:.0%} of it in the encoder", flush=True)
    if options.benepar_python:
        manifest = model_format.read_manifest(model)
        task = {
            "encoder": model_format.read_card(model)["encoder"],
            "layers": manifest["settings"]["encoder_shape"]["layers"],
            "texts": texts,
            "rounds": ROUNDS,
            **manifest["inventory"],
        }
        command = [options.benepar_python, str(Path(__file__).with_name("benepar_speed.py"))]
        theirs = float(subprocess.check_output(command, input=json.dumps(task), text=True).splitlines()[-1])
        print(f"benepar: {theirs:.0f} words/s. Espalier is {ours / theirs:.2f} times as fast.")


if __name__ == "__main__":
    main()
