"""CorpusSearch queries against the same searches in Tregex, in processor time, on one large file's trees.

Each time is the least of several runs, from the query's text to the last match, over trees in memory as text.
"""

import argparse
import time
from itertools import cycle, islice
from pathlib import Path

from parser_core.search.files import search, stored_trees
from parser_core.search.queries import read_query

# Each pair finds the same nodes, but for the few in which CorpusSearch ignores a note or punctuation.
PAIRS = {
    "(IP* iDoms NP-SBJ*)": "/^IP/ < /^NP-SBJ/",
    "(IP-MAT iDoms !NP*)": "IP-MAT !< /^NP/",
    "(IP* iDoms NP-SBJ*) AND (NP-SBJ* iDomsOnly PRO-N)": "/^IP/ < (/^NP-SBJ/ <: PRO-N)",
    "(IP-INF doms PP)": "IP-INF << PP",
    "(IP* iDoms [1]PP) AND (IP* iDoms [2]PP)": "/^IP/ < (PP $ PP)",
    "(IP* iDoms NP-OB1) AND (IP* iDoms VB*) AND (NP-OB1 precedes VB*)": "/^IP/ < (NP-OB1 $++ /^VB/)",
    "(IP* iDoms VB*) AND (VB* iDoms *-segja)": "/^IP/ < (/^VB/ < /-segja$/)",
    "(IP-SUB iDoms VBDI) AND NOT (IP-SUB iDoms NP-OB1)": "IP-SUB < VBDI !< NP-OB1",
}
ICEPAHC = Path(__file__).resolve().parents[3] / "shared" / "treebanks" / "icepahc"


def timed(text, language, trees):
    began = time.process_time()
    matches = sum(found.count for _, found in search(read_query(text, language), trees))
    return time.process_time() - began, matches


def main():
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--trees", type=int, default=50_000)
    options.add_argument("--runs", type=int, default=3)
    options.add_argument("sources", nargs="*", default=[ICEPAHC / "train"])
    arguments = options.parse_args()
    trees = [(0, stored.text) for stored in islice(cycle(stored_trees(arguments.sources)), arguments.trees)]
    print(f"{len(trees):,} trees".ljust(66) + "     hits   query  Tregex")
    totals = [0.0, 0.0]
    for formula, pattern in PAIRS.items():
        runs = [
            (timed(f"node: IP* query: {formula}", "corpussearch", trees), timed(pattern, "tregex", trees))
            for _ in range(arguments.runs)
        ]
        (ours, hits), (theirs, matches) = map(min, zip(*runs, strict=True))
        totals = [totals[0] + ours, totals[1] + theirs]
        print(
            f"{formula:<66}{hits:>9,}{ours:>7.2f}s{theirs:>7.2f}s"
            + f"  Tregex has {matches:,}" * (hits != matches)
        )
    print(f"{'in all':<75}{totals[0]:>7.2f}s{totals[1]:>7.2f}s")


if __name__ == "__main__":
    main()
