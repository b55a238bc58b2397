"""Trains a parser exactly as Model > Train and `espalier train` do.

    python build_spec/train.py TRAIN... [--dev DEV] -o MODEL      your own treebank
    python build_spec/train.py rebuild NAME CORPORA [-o MODEL]    an embedded model, from the public corpora
    python build_spec/train.py wsj TREEBANK -o MODEL              sections 02-21, 22 and 23, as in the papers

Each form also takes the options of `espalier train`, such as --seed, --minutes and --resume.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

if not __package__:  # Run by path from a checkout, the code beside it is the code to run.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import resources
from parser_core.basics.ctrl_c import run_until_ctrl_c
from parser_core.basics.errors import InputError

RECIPES = Path(__file__).with_name("models") / "recipes"
_OTHER_RECIPES = {"wsj", "multilingual"}  # The second is for models/train_start.py.
_WSJ_SECTIONS = [f"{number:02}" for number in range(2, 24)]


def _espalier(argv: Sequence[str]) -> int:
    from parser_core import cli  # Only once Ctrl+C is caught.

    return cli.main(argv)


def find_sections(treebank: Path) -> Path:
    """The folder that holds the section folders. The LDC's release has them for .mrg, .prd and .pos files."""
    homes = [found.parent for found in sorted(treebank.rglob("23"))]
    for home in homes:
        complete = all((home / section).is_dir() for section in _WSJ_SECTIONS)
        if complete and any(file.suffix.lower() == ".mrg" for file in (home / "23").iterdir()):
            return home
    raise InputError("no folder here holds the sections 02 to 23, each a folder of .mrg files", treebank)


def _rebuild(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="train.py rebuild", allow_abbrev=False)
    parser.add_argument(
        "name", choices=sorted({path.stem for path in RECIPES.glob("*.json")} - _OTHER_RECIPES)
    )
    parser.add_argument("corpora", help="the folder that holds masc-wide, masc, gum and craft")
    arguments, options = parser.parse_known_args(argv)
    recipe = ["--job", str(RECIPES / f"{arguments.name}.json"), "--corpora", arguments.corpora]
    name = arguments.name.removesuffix("-completion")
    recipe += ["--completion-only"] if name != arguments.name else []
    # A later -o among the options wins.
    return _espalier(["train", *recipe, "-o", str(resources.FOLDER / "models" / name), *options])


def _wsj(argv: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(prog="train.py wsj", allow_abbrev=False)
    parser.add_argument("treebank", type=Path, help="the folder of the sections 00 to 24, or one above it")
    parser.add_argument("-o", "--output", required=True, metavar="MODEL")
    arguments, options = parser.parse_known_args(argv)
    sections = find_sections(arguments.treebank)
    recipe = ["--job", str(RECIPES / "wsj.json"), "--corpora", str(sections)]
    status = _espalier(["train", *recipe, "-o", arguments.output, *options])
    if status > 1 or "--check" in options:
        return status
    print("Section 23:")
    return _espalier(["evaluate", str(sections / "23"), "--model", arguments.output, "--paper-preprocessing"])


def main(argv: Sequence[str]) -> int:
    if not argv or argv[0] in ("-h", "--help"):
        print(__doc__)
        return 0 if argv else 2
    try:
        if argv[0] in ("rebuild", "wsj"):
            return (_rebuild if argv[0] == "rebuild" else _wsj)(argv[1:])
    except InputError as error:
        print(f"espalier: {error}", file=sys.stderr)
        return 2
    return _espalier(["train", *argv])


if __name__ == "__main__":
    raise SystemExit(run_until_ctrl_c(lambda: main(sys.argv[1:])))
