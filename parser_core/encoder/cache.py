"""The multilingual encoder in the user's cache: one file, in int8. Nothing here loads torch or downloads."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from parser_core.basics import folders
from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically
from parser_core.encoder.shape import EncoderShape
from parser_core.models.format import MULTILINGUAL
from parser_core.upgrades.versions import ENCODER_CACHE

if TYPE_CHECKING:
    from numpy.typing import NDArray

NAME = "xlm-roberta-base"
REPOSITORY, REVISION = f"FacebookAI/{NAME}", "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089"
# Each file's size and SHA-256.
FILES = {
    "config.json": (615, "d66ed8cd4f2a93b358c245e50736fa389ed4f35c0bae7aad0b32abb20c62b579"),
    "tokenizer_config.json": (25, "994f46754c5bf4014f1aa92d34b1374319c3a6b3f702105cd5b742beaecd18ce"),
    "tokenizer.json": (9_096_718, "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c"),
    "model.safetensors": (1_115_567_652, "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb"),
}
SIZE = "1.1 GB, of which 270 MB is kept"
COST_OF_NONE = (
    "Without an encoder the parser knows only the words that you have annotated, "
    "so you will correct much more of each tree."
)
FOLDER_VARIABLE = "ESPALIER_ENCODER"
_TOKENIZER = "tokenizer.json"
_LONGEST_HEADER = 1_000_000


class StoredEncoder(NamedTuple):
    name: str
    shape: EncoderShape
    weights: dict[str, NDArray[Any]]  # quantized, and named as in `Transformer`
    tokenizer_json: str


def encoder_file() -> Path:
    return folders.cache_folder() / "encoder" / f"multilingual-{ENCODER_CACHE.number}.safetensors"


def local_source() -> Path | None:
    """A folder from which the cache can be filled with no download: the one named, or the hub client's copy."""
    from huggingface_hub import try_to_load_from_cache

    if named := os.environ.get(FOLDER_VARIABLE):
        return Path(named)
    copies = [
        try_to_load_from_cache(REPOSITORY, file, os.environ.get("HF_HUB_CACHE"), REVISION) for file in FILES
    ]
    return Path(str(copies[0])).parent if all(isinstance(copy, str) for copy in copies) else None


def lacks_encoder(model: str | None) -> bool:
    return model == MULTILINGUAL and not encoder_file().is_file()


def _checksum(arrays: Mapping[str, NDArray[Any]], description: str) -> str:
    checksum = zlib.crc32(description.encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].data, zlib.crc32(name.encode(), checksum))
    return str(checksum)


def store_encoder(encoder: StoredEncoder) -> None:
    import numpy as np
    from safetensors.numpy import save

    arrays = encoder.weights | {_TOKENIZER: np.frombuffer(encoder.tokenizer_json.encode(), np.uint8)}
    description = json.dumps({"name": encoder.name, "shape": asdict(encoder.shape)})
    metadata = {"description": description, "checksum": _checksum(arrays, description)}
    write_atomically(encoder_file(), save(arrays, metadata))


def _mapped(path: Path) -> tuple[dict[str, NDArray[Any]], dict[str, str]]:
    """A safetensors file's arrays and metadata. Its own library would read every array into memory."""
    import numpy as np

    data = np.memmap(path, np.uint8, "r").view(np.ndarray)
    start = 8 + int.from_bytes(data[:8].tobytes(), "little")
    header = json.loads(data[8 : min(start, _LONGEST_HEADER)].tobytes())
    metadata, types = header.pop("__metadata__"), {"I8": np.int8, "U8": np.uint8, "F32": np.float32}
    return {
        name: data[start:][slice(*it["data_offsets"])].view(types[it["dtype"]]).reshape(it["shape"])
        for name, it in header.items()
    }, metadata


def _is_sound(path: Path) -> bool:
    try:
        arrays, metadata = _mapped(path)
        return metadata["checksum"] == _checksum(arrays, metadata["description"])
    except (KeyError, TypeError, ValueError, AttributeError):
        return False


def read_encoder() -> StoredEncoder | None:
    """A damaged file is deleted, so that the next try fetches it anew.

    It is mapped anew after the check, so that only the subwords of the user's language come into memory.
    """
    if not (path := encoder_file()).is_file():
        return None
    if not _is_sound(path):
        path.unlink(missing_ok=True)
        raise InputError("the cached encoder was damaged, and has been removed; try again to fetch it anew")
    arrays, metadata = _mapped(path)
    description, tokenizer = json.loads(metadata["description"]), arrays.pop(_TOKENIZER).tobytes().decode()
    return StoredEncoder(description["name"], EncoderShape(**description["shape"]), arrays, tokenizer)
