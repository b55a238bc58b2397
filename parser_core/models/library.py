"""The user's own models: naming, deleting, and carrying one between machines as a single zip file."""

import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from itertools import chain, count
from pathlib import Path

from parser_core.basics import folders
from parser_core.basics.errors import InputError
from parser_core.basics.saving import atomic_writer
from parser_core.models import format as model_format

ARCHIVE_SUFFIX = ".espalier-model"
MAX_MODEL_BYTES = 4 * 1024**3
_MOST_TEXT_BYTES = 200 * 1024**2  # of any file but the weights
_MOST_FILES = 80
_LONGEST_NAME = 60
# What every system takes as a file's name.
_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w .+-]*[\w+-])?", re.IGNORECASE)


def folder_for(name: str) -> Path:
    """Where the user's model of this name lives. It is never an embedded model's folder."""
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise InputError(f"a model's name is up to {_LONGEST_NAME} letters, digits, spaces and hyphens")
    embedded = [entry.name.casefold() for entry in model_format.available_models() if entry.embedded]
    if name.casefold() in embedded:
        raise InputError(f"{name} is the name of a model that comes with Espalier; choose another")
    return folders.models_folder() / name


def unused_name(wish: str) -> str:
    """A name like `wish` that `folder_for` takes and that no model has."""
    stem = re.sub(r"[^\w+-]+", "-", wish)[: _LONGEST_NAME - 6].strip("-+")
    stem = stem if _NAME.fullmatch(stem) else "model"
    homes = (model_format.EMBEDDED, folders.models_folder())
    taken = {path.name.casefold() for home in homes for path in home.glob("*")}
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def check_model(folder: Path) -> None:
    """Refuses a model that is damaged or too new, as far as that shows without loading it."""
    model_format.read_card(folder)
    model_format.read_files(folder)


def delete_model(folder: Path) -> None:
    if folder.parent.resolve() != folders.models_folder().resolve() or folder.name in ("", ".."):
        raise InputError("only your own models can be deleted", folder)
    try:
        if folder.is_symlink():
            folder.unlink()
        else:
            shutil.rmtree(folder)
    except OSError as error:
        raise InputError(f"the model could not be deleted: {error.strerror}", folder) from error


def export_model(folder: Path, archive: Path) -> None:
    with atomic_writer(archive) as file, zipfile.ZipFile(file, "w") as packed:
        for name, data in model_format.shared_files(folder).items():
            # Deflating the weights takes seconds and saves little.
            method = zipfile.ZIP_STORED if model_format.holds_weights(name) else zipfile.ZIP_DEFLATED
            packed.writestr(name, data, method)


def import_model(source: Path) -> Path:
    """Checks an exported model or a model's folder, and copies it to the user's models under a free name."""
    target = folder_for(unused_name(source.name if source.is_dir() else source.stem))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".import-", dir=target.parent) as staging:
            folder = source if source.is_dir() else _unpack(source, Path(staging))
            check_model(folder)
            model_format.copy_model(folder, target)
    except InputError as error:
        raise InputError(error.cause, source) from error
    except OSError as error:
        raise InputError(f"the model could not be imported: {error.strerror or error}", source) from error
    return target


def _unpack(archive: Path, folder: Path) -> Path:
    try:
        with zipfile.ZipFile(archive) as packed:
            for name, member in _members(packed).items():
                with packed.open(member) as source, open(folder / name, "xb") as target:
                    shutil.copyfileobj(source, target)  # zipfile reads no more than the size that was checked
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError) as error:
        raise InputError("this is not an exported model, or the file is damaged") from error
    return folder


def _members(packed: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files beside the manifest, so that a model's folder zipped by hand is taken too."""
    manifests = [name for name in packed.namelist() if name.rpartition("/")[2] == model_format.MANIFEST]
    if len(manifests) != 1:
        raise InputError(f"this is not an exported model: it must hold one {model_format.MANIFEST}")
    prefix = manifests[0].removesuffix(model_format.MANIFEST)
    members = {
        name: member
        for member in packed.infolist()
        if member.filename.startswith(prefix)
        and _NAME.fullmatch(name := member.filename.removeprefix(prefix))
        and not stat.S_ISLNK(member.external_attr >> 16)
    }
    texts = sum(member.file_size for name, member in members.items() if not model_format.holds_weights(name))
    whole = sum(member.file_size for member in members.values())
    if len(members) > _MOST_FILES or texts > _MOST_TEXT_BYTES or whole > MAX_MODEL_BYTES:
        raise InputError("the file holds more than any model does")
    return members
