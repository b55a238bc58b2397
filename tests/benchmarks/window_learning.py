"""The window while its parser learns: from accepting a tree to its use, from a key to the paint, and memory.

python -m tests.benchmarks.window_learning [--trees 200] [--sentences 30] [--corpus icepahc/train]

The project has `--trees` accepted trees when it is opened, as after a fresh clone. Each further sentence then gets
its gold tree and is accepted, and the next one is fixed again and again for as long as that tree is being learnt.
It needs the multilingual encoder.
"""

import itertools
import random
import statistics
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import psutil
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.commands import opening
from app.features.learning.heads import HeadsKeeper
from parser_core.corpus.accepted import take_in
from parser_core.encoder.fetching import fetch_encoder
from parser_core.models.format import MULTILINGUAL, STARTS
from parser_core.project.file import PROJECT_FILE, Project, write_settings
from tests.benchmarks.corpora import benchmark_options, sentences
from tests.benchmarks.windows import ready_window, run_until, scratch_home

PAUSE = 0.25  # seconds between two fixes


def watch_memory(peaks):
    """Resident bytes of this process and its children. A library that two of them share counts twice."""
    while True:
        family = [psutil.Process(), *psutil.Process().children(recursive=True)]
        try:
            peaks.append(sum(member.memory_info().rss for member in family))
        except psutil.Error:
            continue
        time.sleep(0.25)


def time_fix(window, chance):
    session = window.session
    session.go_to(session.index, span=chance.choice(list(session.tree.chains())))
    start, steps = time.perf_counter(), len(session.history.steps)
    QTest.keyClicks(window.canvas, chance.choice("x]"))
    run_until(lambda: not window.editor.assistant.redecoder.is_busy)
    QApplication.processEvents()
    return [time.perf_counter() - start] if len(session.history.steps) > steps else []


def time_sentence(window, heads, gold, chance):
    """Seconds until the accepted tree is in use, and those of each fix meanwhile."""
    session, fixes = window.session, []
    session.replace_sentence("Gold", replace(session.sentence, tree=gold, fixes=()))
    start = time.perf_counter()
    window.editor.actions.run("accept")
    while heads.is_learning:
        until = time.perf_counter() + PAUSE
        run_until(lambda until=until: not heads.is_learning or time.perf_counter() > until)
        if heads.is_learning and session.sentence.tree:
            fixes += time_fix(window, chance)
    return time.perf_counter() - start, fixes


def report(what, seconds):
    cuts = statistics.quantiles([1000 * each for each in seconds], n=20, method="inclusive")
    print(f"{what:34} median {cuts[9]:,.0f} ms, 95% {cuts[18]:,.0f} ms ({len(seconds)} times)")


def main():
    parser = benchmark_options(__doc__)
    parser.add_argument("--trees", type=int, default=200)
    parser.add_argument("--sentences", type=int, default=30)
    parser.add_argument("--corpus", default="icepahc/train")
    parser.add_argument("--start", choices=STARTS, default=MULTILINGUAL)
    options, chance, peaks = parser.parse_args(), random.Random(0), []
    trees = sentences(options, options.corpus)
    later = (tree for tree in trees[options.trees :] if 5 <= len(tree.words) <= 40)
    known, later = trees[: options.trees], list(itertools.islice(later, options.sentences + 1))
    del trees
    with scratch_home() as home:
        if options.start == MULTILINGUAL:
            # In a process of its own, so that this one does not hold torch.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(fetch_encoder).result()
        (project := home / "project").mkdir()
        write_settings(Project(project / PROJECT_FILE), start=options.start)
        (project / "known.mrg").write_text("\n".join(map(str, known)), encoding="utf-8")
        take_in([project / "known.mrg"], project)
        (project / "text.txt").write_text("\n".join(" ".join(it.words) for it in later), encoding="utf-8")
        threading.Thread(target=watch_memory, args=(peaks,), daemon=True).start()
        with ready_window() as window:
            heads, start = window.editor.part(HeadsKeeper), time.perf_counter()
            opening.open_paths(window.editor, [project / "text.txt"], tokenized=True)
            run_until(lambda: heads.trouble or (heads.learnt and window.session.sentence.tree))
            if heads.trouble:
                raise SystemExit(heads.trouble)
            print(f"{options.trees:,} trees learnt with no cache in {time.perf_counter() - start:.0f} s")
            timings = [time_sentence(window, heads, gold, chance) for gold in later[:-1]]
    report("From accepting a tree to its use", [seconds for seconds, _ in timings])
    report("From a key to the re-decoded tree", [each for _, fixes in timings for each in fixes])
    print(f"Peak memory of all processes: {max(peaks) / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
