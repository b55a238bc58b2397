"""Makes every embedded English weight from the public encoder and the corpora.

python -m build_spec.models.english CORPORA [--work FOLDER] [--encoder FOLDER]

Each stage leaves its result in the work folder. Run the command again to go on after a break. The embedded
weights are replaced only at the end.
"""

import argparse
import random
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from build_spec.models import calibrate, train_reviser
from parser_core.basics.batching import by_words
from parser_core.basics.errors import InputError
from parser_core.gtn.parser import GtnParser
from parser_core.gtn.revision import reviser
from parser_core.models import format as model_format
from parser_core.models.architectures import load_parser_alone
from parser_core.parsing.examples import Example
from parser_core.training.data import read_data
from parser_core.training.job import Job, read_job
from parser_core.training.loop import train

RECIPES = Path(__file__).with_name("recipes")
REVISER = "reviser.safetensors"
# The parser's errors are real ones on the sentences that it did not meet in this last share of its run.
_RECENT_SHARE = 1 / 3
_REVISER_SHARES = {"masc-wide": 1.0, "masc": 1.0, "craft": 0.12}  # of those sentences


class Recipe:
    def __init__(self, corpora: Path, work: Path, encoder: str | None) -> None:
        self.corpora, self.work, self.encoder = corpora, work, encoder
        self.parser_job = self._job("gtn")

    def stages(self) -> dict[str, Callable[[Path], None]]:
        """Each writes its result whole, under its own name, or not at all."""
        return {"parser": self._parser, "completed": self._completion, REVISER: self._reviser}

    def _job(self, name: str) -> Job:
        return read_job(RECIPES / f"{name}.json").under(self.corpora)

    def _parser(self, output: Path) -> None:
        encoder = self.encoder or self.parser_job.encoder
        job = replace(self.parser_job, output=str(output), encoder=encoder, resume=True)
        train(job, _show, only_parser=True)

    def _completion(self, output: Path) -> None:
        job = replace(self._job("gtn-completion"), output=str(output), start_from=str(self.work / "parser"))
        train(job, _show, only_completion=True)

    def _reviser(self, output: Path) -> None:
        partial = output.with_suffix(".partial")  # It is written after each round.
        train_reviser.train(list(self._forgotten(self.work / "parser")), partial)
        partial.replace(output)

    def _forgotten(self, model: Path) -> Iterator[tuple[GtnParser, Example]]:
        job, data = self.parser_job, read_data(self.parser_job)
        stream = chain.from_iterable(data.with_more_questions().batches(1, job.seed))
        words = model_format.read_card(model)["training"]["words_seen"]
        met = next(by_words(stream, lambda example: len(example.words), words))
        recent = {example.words for example in met[round((1 - _RECENT_SHARE) * len(met)) :]}
        for source, examples in zip(job.sources, data.sources, strict=True):
            if share := _REVISER_SHARES.get(source.convention):
                parser = load_parser_alone(model)
                assert isinstance(parser, GtnParser)
                parser.convention = source.convention
                fresh = [example for example in examples if example.words not in recent]
                for example in random.Random(job.seed).sample(fresh, round(share * len(fresh))):
                    yield parser, example

    def install(self) -> None:
        """The confidence is fitted last, since it reads trees that the embedded reviser has re-decoded."""
        shutil.copyfile(self.work / REVISER, reviser.EMBEDDED)
        model_format.copy_model(self.work / "completed", embedded := model_format.find_model())
        calibrate.main([str(embedded), *self.parser_job.dev])


def _show(event: dict[str, Any]) -> None:
    if event["event"] == "evaluated":
        print(f"{event['words']:,} words: F1 {event['f1']} on a sample of dev", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("corpora", type=Path, help="the folder that holds masc-wide, masc, gum and craft")
    arguments.add_argument("--work", type=Path, default=Path("build", "english"))
    arguments.add_argument("--encoder", help="a folder that holds the recipe's encoder, to work offline")
    options = arguments.parse_args(argv)
    options.work.mkdir(parents=True, exist_ok=True)
    recipe = Recipe(options.corpora, options.work, options.encoder)
    try:
        for name, make in recipe.stages().items():
            if not (options.work / name).exists():
                print(f"Making {options.work / name}", file=sys.stderr)
                make(options.work / name)
        recipe.install()
    except InputError as error:
        sys.exit(f"espalier: {error}")


if __name__ == "__main__":
    main()
