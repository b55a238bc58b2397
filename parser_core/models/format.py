"""The model format, and finding models by name. Nothing here loads torch.

A model is a folder: model.json (format version, architecture, inventory, settings and checksums),
weights.safetensors, card.json, and any text files that its architecture needs. It may also
hold a completion: completion.json and completion.safetensors. From version 3 the weights may go on in
weights-2.safetensors and further files.
"""

import json
import os
import re
import shutil
import tempfile
import warnings
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import resources
from parser_core.basics import disk, folders, torch_setup
from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path, rename
from parser_core.basics.saving import KeptWarning, backup_path
from parser_core.upgrades import versions
from parser_core.upgrades.models import upgraded_card, upgraded_manifest

DEFAULT_MODEL = "gtn"
MULTILINGUAL, SCRATCH = STARTS = ("multilingual", "scratch")  # They parse only once they have learnt.
HEADS = "gtn-heads"  # their architecture, which has no network for the training loop
MANIFEST = "model.json"
CARD = "card.json"
WEIGHTS = "weights.safetensors"
COMPLETION, COMPLETION_WEIGHTS = COMPLETION_FILES = ("completion.json", "completion.safetensors")
EMBEDDED = resources.FOLDER / "models"

ModelName = str | os.PathLike[str] | None


class Architecture(NamedTuple):
    module: str
    class_name: str
    summary: str
    # A module whose `load_parser` runs stored weights faster than the network does.
    runtime: str | None = None


# Named rather than imported, so that the window can list them without loading torch.
_WORD_SCORER = ("parser_core.gtn.scorers.word_scorer", "WordScorer")
_LEFT_CORNER = ("parser_core.left_corner.analysis", "LeftCornerNetwork")
ARCHITECTURES = {
    "gtn": Architecture(
        "parser_core.gtn.scorers.unit_scorer",
        "UnitScorer",
        "GTN on a pretrained encoder",
        "parser_core.gtn.scorers.unit_runtime",
    ),
    HEADS: Architecture(
        "", "", "GTN that learns tree by tree, on a frozen encoder", "parser_core.learning.parser"
    ),
    "gtn-window": Architecture(*_WORD_SCORER, "Collobert's window approach"),
    "gtn-sentence": Architecture(*_WORD_SCORER, "Collobert's sentence approach"),
    "lc-generative": Architecture(*_LEFT_CORNER, "Henderson's generative left-corner parser"),
    "lc-discriminative": Architecture(*_LEFT_CORNER, "Henderson's discriminative left-corner parser"),
}


class ModelEntry(NamedTuple):
    name: str
    path: Path
    embedded: bool


def weights_file(number: int) -> str:
    return WEIGHTS if number == 1 else f"weights-{number}.safetensors"


def holds_weights(name: str) -> bool:
    return re.fullmatch(r"weights(-\d+)?\.safetensors", name) is not None


def available_models() -> list[ModelEntry]:
    """The embedded models, then the user's own."""
    return [
        ModelEntry(manifest.parent.name, manifest.parent, home == EMBEDDED)
        for home in (EMBEDDED, folders.models_folder())
        for manifest in sorted(home.glob(f"*/{MANIFEST}"))
        if not manifest.parent.name.startswith(".")
    ]


def find_model(model: ModelName = None) -> Path:
    """The folder of a model given by folder or name."""
    if model is None:
        return EMBEDDED / DEFAULT_MODEL
    if (Path(model) / MANIFEST).is_file():
        return Path(model)
    entries = available_models()
    for entry in entries:
        if entry.name == os.fspath(model):
            return entry.path
    if Path(model).exists():
        raise InputError(f"this is not a model: a model is a folder that holds {MANIFEST}", model)
    raise InputError(f"no such model; give a folder, or one of {', '.join(e.name for e in entries)}", model)


def damaged(folder: Path, detail: str) -> InputError:
    return InputError(f"the model is damaged: {detail}", folder)


def _read_object(folder: Path, name: str) -> dict[str, Any]:
    try:
        data = json.loads((folder / name).read_bytes())
    except FileNotFoundError:
        raise damaged(folder, f"{name} is missing") from None
    except ValueError:
        data = None
    if not isinstance(data, dict):
        raise damaged(folder, f"{name} cannot be read")
    return data


def read_manifest(folder: Path) -> dict[str, Any]:
    manifest = _read_object(folder, MANIFEST)
    if isinstance(version := manifest.get("format_version"), int):
        versions.MODEL.refuse_newer(version, folder)
    kinds = {
        "format_version": int,
        "architecture": str,
        "inventory": dict,
        "settings": dict,
        "checksums": dict,
    }
    for key, kind in kinds.items():
        if not isinstance(manifest.get(key), kind):
            raise damaged(folder, f"{MANIFEST} has no {key}")
    if WEIGHTS not in manifest["checksums"] or any(Path(name).name != name for name in manifest["checksums"]):
        raise damaged(folder, f"{MANIFEST} lists the wrong files")
    return upgraded_manifest(manifest)


def lacks_torch(model: ModelName) -> bool:
    """Whether the model would need torch to parse, where there is none. Loading reports any other fault."""
    if not torch_setup.is_missing():
        return False
    try:
        return not ARCHITECTURES[read_manifest(find_model(model))["architecture"]].runtime
    except (InputError, OSError, KeyError):
        return False


def read_stored_card(folder: Path) -> dict[str, Any]:
    card = _read_object(folder, CARD)
    if folder.resolve().parent == EMBEDDED.resolve():
        return card
    return upgraded_card(card, read_manifest(folder)["format_version"])


def read_card(folder: Path) -> dict[str, Any]:
    """The card, with the model's name, architecture, encoder, labels, tags and function tags."""
    from parser_core.parsing.examples import Inventory

    manifest = read_manifest(folder)
    try:
        inventory = Inventory.from_json(manifest["inventory"])
    except (KeyError, TypeError, AttributeError):
        raise damaged(folder, f"{MANIFEST} has no usable inventory") from None
    return {
        "name": folder.resolve().name,
        "architecture": manifest["architecture"],
        "encoder": manifest["settings"].get("encoder"),
        **read_stored_card(folder),
        "format_version": manifest["format_version"],
        "labels": list(inventory.categories),
        "tags": list(inventory.tags),
        "function_tags": inventory.function_tags,
        "predicts_empty_elements": COMPLETION in manifest["checksums"] or manifest["architecture"] == HEADS,
        **({"conventions": list(inventory.conventions)} if inventory.conventions else {}),
    }


def read_files(folder: Path) -> dict[str, bytes]:
    """The weights and text files. It refuses a model that is damaged or too new, as far as that shows unloaded."""
    files, manifest = {}, read_manifest(folder)
    if (architecture := manifest["architecture"]) not in ARCHITECTURES:
        raise InputError(f"the model's architecture, {architecture}, needs a newer Espalier", folder)
    for name, checksum in manifest["checksums"].items():
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        files[name] = (folder / name).read_bytes()
        if zlib.crc32(files[name]) != checksum:
            raise damaged(folder, f"{name} is not as it was saved")
    return files


def json_bytes(data: Mapping[str, Any]) -> bytes:
    return (json.dumps(data, indent=1, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")


def check_replaceable(folder: Path) -> None:
    is_replaceable = folder.is_dir() and ((folder / MANIFEST).is_file() or not any(folder.iterdir()))
    if folder.exists() and not is_replaceable:
        raise InputError("this exists and is not a model, so it is left alone; choose another name", folder)


def _replaced_files(_: str, names: list[str]) -> list[str]:
    return [name for name in names if holds_weights(name) or name in COMPLETION_FILES]


def write_folder(folder: Path, files: Mapping[str, bytes], keep: bool = True) -> None:
    """Writes a model whole or not at all. Other files that a user keeps in its folder stay there.

    With `keep`, the model that it replaces stays as NAME.bak.
    """
    named, folder = folder, real_path(folder)
    check_replaceable(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=f".{folder.name}.", dir=folder.parent))
    fresh, old = staging / "new", staging / "old"
    try:
        if folder.exists():
            shutil.copytree(folder, fresh, symlinks=True, ignore=_replaced_files)
        fresh.mkdir(exist_ok=True)
        for name, data in files.items():
            (fresh / name).unlink(missing_ok=True)
            with open(fresh / name, "wb") as file:
                file.write(data)
                file.flush()
                disk.sync(file.fileno())
        if keep and (folder / MANIFEST).exists():
            old = backup_path(folder)
        if folder.exists():
            rename(folder, old)
        rename(fresh, folder)
        if old.parent != staging:
            warnings.warn(f"{named} is kept as {old.name}", KeptWarning, stacklevel=2)
    except OSError as error:
        raise InputError(f"the model could not be written: {error.strerror or error}", folder) from error
    finally:
        if old.exists() and not folder.exists():
            rename(old, folder)
        shutil.rmtree(staging, ignore_errors=True)


def with_manifest(files: Mapping[str, bytes], manifest: Mapping[str, Any]) -> dict[str, bytes]:
    checksums = {name: zlib.crc32(data) for name, data in files.items()}
    stamped = {**manifest, "format_version": versions.MODEL.number, "checksums": checksums}
    return {**files, MANIFEST: json_bytes(stamped)}


def with_completion(folder: Path, completion: Mapping[str, bytes]) -> dict[str, bytes]:
    """A model's manifest and the files that it lists, with these completion files in place of its own."""
    files = {name: data for name, data in read_files(folder).items() if name not in COMPLETION_FILES}
    return with_manifest({**files, **completion}, read_manifest(folder))


def shared_files(folder: Path) -> dict[str, bytes]:
    """A model's files, checked, and nothing else that its folder holds."""
    described = {MANIFEST: read_manifest(folder), CARD: read_stored_card(folder)}
    return {name: json_bytes(data) for name, data in described.items()} | read_files(folder)


def copy_model(source: Path, target: Path) -> None:
    write_folder(target, shared_files(source), keep=False)
