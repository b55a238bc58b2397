"""From starting the process to the painted window, and to the first predicted tree of the sample.

python -m tests.benchmarks.window_launch [--runs 5]
"""

import argparse
import statistics
import time

import resources
from tests.app.launched import launched
from tests.benchmarks.windows import scratch_home


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    timings = {"window": [], "predicted": []}
    for _ in range(parser.parse_args().runs):
        with scratch_home():
            start = time.time()
            with launched(resources.FOLDER / "samples" / "garden.txt") as wait_for:
                platform = wait_for("platform")
                for event, seconds in timings.items():
                    seconds.append(float(wait_for(event)) - start)
    print(f"Qt platform: {platform}")
    for name, seconds in zip(("window", "first predicted tree"), timings.values(), strict=True):
        print(f"launch to {name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


if __name__ == "__main__":
    main()
