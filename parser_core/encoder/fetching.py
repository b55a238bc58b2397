"""Fills the encoder's cache, from a folder or by a download that can resume."""

import contextlib
import errno
import hashlib
import io
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, cast

import numpy as np
from filelock import FileLock

from parser_core.basics import torch_setup
from parser_core.basics.errors import InputError
from parser_core.encoder import cache
from parser_core.encoder.cache import StoredEncoder
from parser_core.encoder.hub import switch_telemetry_off
from parser_core.models.weights import quantize

Progress = Callable[[int, int], object]  # bytes downloaded, of how many

_LAYERS = 9  # The heads read no higher one.
_ROWS_AT_ONCE = 20_000  # of the embeddings, which would otherwise be in memory three times over
_GOES_ON = "What has arrived is kept, and the next try goes on from there"


def cached_encoder() -> StoredEncoder | None:
    """Never downloads. An empty cache is filled from a copy on this machine, if there is one."""
    if not cache.encoder_file().is_file() and cache.local_source():
        fetch_encoder()
    return cache.read_encoder()


def fetch_encoder(folder: Path | None = None, progress: Progress | None = None) -> None:
    """A folder's encoder replaces the cached one. With no `progress`, the terminal is asked and kept informed."""
    if torch_setup.is_missing():
        raise torch_setup.refusal("the multilingual start")
    home = cache.encoder_file().parent
    try:
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "lock"):
            if folder is None and cache.encoder_file().is_file():
                return
            source = folder or cache.local_source() or _download(home / "download", progress)
            cache.store_encoder(_converted(source))
            shutil.rmtree(home / "download", ignore_errors=True)
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or str(error)
        raise InputError(f"the encoder cannot be stored: {cause}", home) from error


def _converted(folder: Path) -> StoredEncoder:
    from parser_core.encoder.pretrained import read_pretrained

    if not folder.is_dir():
        raise InputError("there is no such folder", folder)
    pretrained, weights = read_pretrained(str(folder), _LAYERS), dict[str, Any]()
    for name, tensor in pretrained.weights.items():
        blocks = np.array_split(tensor.numpy(), max(len(tensor) // _ROWS_AT_ONCE, 1))
        parts = [quantize({name: block}) for block in blocks]
        weights |= {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    is_pinned = _is_whole(folder / "model.safetensors")
    name = cache.NAME if is_pinned else folder.resolve().name
    return StoredEncoder(name, pretrained.shape, weights, pretrained.tokenizer_json)


def _is_whole(path: Path) -> bool:
    size, digest = cache.FILES[path.name]
    if not path.is_file() or path.stat().st_size != size:
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == digest


class _Growing(io.BufferedWriter):
    """A file that tells how much has been written."""

    def __init__(self, path: Path, tell: Callable[[], object]) -> None:
        super().__init__(io.FileIO(path, "a"))
        self._tell = tell

    def write(self, data: Any) -> int:
        written = super().write(data)
        self.flush()
        self._tell()
        return written


def _download(folder: Path, progress: Progress | None) -> Path:
    folder.mkdir(exist_ok=True)
    total = sum(size for size, _ in cache.FILES.values())

    def arrived() -> int:
        return sum(path.stat().st_size for name in cache.FILES if (path := folder / name).exists())

    if (needed := total - arrived() + total // 4) > shutil.disk_usage(folder).free:
        raise InputError(f"the disk is too full for the encoder, which needs {needed / 1e9:.1f} GB", folder)
    with contextlib.ExitStack() as stack:
        report = progress or _ask_terminal(stack, total)
        for name in cache.FILES:
            _download_file(folder / name, lambda: report(arrived(), total))
    return folder


def _ask_terminal(stack: contextlib.ExitStack, total: int) -> Progress:
    """Where nobody can answer, naming the multilingual start is the consent."""
    from tqdm import tqdm

    need = f"The multilingual start needs the encoder {cache.NAME} ({cache.SIZE})."
    if sys.stdin and sys.stdin.isatty():
        print(f"{need} Download it now? [Y/n] ", end="", file=sys.stderr, flush=True)
        if sys.stdin.readline().strip().lower() not in ("", "y", "yes"):
            raise InputError(
                f"no encoder was downloaded; {cache.FOLDER_VARIABLE} can name a folder that holds it"
            )
    else:
        print(f"{need} Downloading it.", file=sys.stderr)
    bar = stack.enter_context(tqdm(total=total, unit="B", unit_scale=True, leave=False, disable=None))
    return lambda done, _: bar.update(done - bar.n)


def _download_file(path: Path, tell: Callable[[], object]) -> None:
    from huggingface_hub import hf_hub_url
    from huggingface_hub.file_download import http_get  # `hf_hub_download` starts again after a break.
    from huggingface_hub.utils import disable_progress_bars, logging

    switch_telemetry_off()
    disable_progress_bars()
    logging.set_verbosity_error()
    size, url = cache.FILES[path.name][0], hf_hub_url(cache.REPOSITORY, path.name, revision=cache.REVISION)
    try:
        with _Growing(path, tell) as file:
            if (done := path.stat().st_size) < size:
                tell()
                http_get(url, cast(BinaryIO, file), resume_size=done, expected_size=size)
    except Exception as error:  # The hub's client raises its HTTP library's errors as well as its own.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES):
            raise
        raise InputError(f"the encoder could not be downloaded: check the network. {_GOES_ON}") from error
    if not _is_whole(path):
        path.unlink()
        raise InputError("the encoder's download was damaged on its way, and has been removed; try again")
