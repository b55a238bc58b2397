"""Search against plain nltk.tgrep on one large file made of real trees.

NLTK is timed on trees that are already in memory. Espalier is timed from the file, reading included.
"first" is the time to the first match once the process is up, as it is in the window after typing a pattern.
"all" is the whole search with the start of the process.
"""

import argparse
import os
import subprocess
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from nltk import ParentedTree, tgrep

from parser_core.basics.processes import espalier_command
from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.files import stored_trees
from parser_core.worker.protocol import Envelope, decode, encode
from parser_core.worker.searching import Search, Searched
from parser_core.worker.survey import Prepare

PATTERNS = [
    "UCP < ADJP",
    "VP < (VBD < wondered)",
    "/^SINV/ < VP",
    'NP << i@"nevertheless"',
    "NP < PP",
    "/^NP/ $. /^PP/ !>> SBAR",
]
TREEBANKS = Path(__file__).resolve().parents[3] / "shared" / "treebanks"


def timed_search(pattern, path, clock):
    """Seconds to the first match and to the end, and the matches."""
    began, first = clock(), None
    with subprocess.Popen(espalier_command("survey"), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        child.stdin.write(encode(Envelope(Prepare())))
        child.stdin.flush()
        child.stdout.readline()
        ready = time.perf_counter()
        child.stdin.write(encode(Envelope(Search([path], [path.name], pattern, "tgrep", 100))))
        child.stdin.close()
        for reply in map(decode, child.stdout):
            if first is None and (isinstance(reply, Searched) or reply.rows):
                first = time.perf_counter() - ready
    return first, clock() - began, reply.matches


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--trees", type=int, default=50_000)
    options.add_argument("--cpu", action="store_true", help="time the whole searches by processor time")
    options.add_argument(
        "sources", nargs="*", default=[TREEBANKS / name / "train" for name in ("masc", "craft")]
    )
    arguments = options.parse_args()
    clock = (lambda: sum(os.times()[:4])) if arguments.cpu else time.perf_counter
    texts = [stored.text for stored in islice(cycle(stored_trees(arguments.sources)), arguments.trees)]
    plain, expected = dict.fromkeys(PATTERNS, 0.0), dict.fromkeys(PATTERNS, 0)
    compiled = {pattern: tgrep.tgrep_compile(pattern) for pattern in PATTERNS}
    for start in range(0, len(texts), 1000):
        trees = [ParentedTree.convert(parse_tree(text).to_nltk()) for text in texts[start : start + 1000]]
        for pattern, predicate in compiled.items():
            began = clock()
            expected[pattern] += sum(map(len, tgrep.tgrep_positions(predicate, trees)))
            plain[pattern] += clock() - began
    print(f"{len(texts):,} trees".ljust(26) + "  matches    first      all     nltk  speed-up")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.mrg")
        path.write_text("\n".join(texts), encoding="utf-8")
        for pattern in PATTERNS:
            first, whole, matches = timed_search(pattern, path, clock)
            assert matches == expected[pattern], (pattern, matches, expected[pattern])
            seconds = "".join(f"{each:>8.2f}s" for each in (first, whole, plain[pattern]))
            print(f"{pattern:<26}{matches:>9,}{seconds}{plain[pattern] / whole:>9.1f}x")


if __name__ == "__main__":
    main()
