"""The hidden folder beside a model in which its run keeps a checkpoint and the best model so far."""

import contextlib
import glob
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path, rename
from parser_core.models import format as model_format
from parser_core.training.job import Job

CHECKPOINT = "checkpoint.safetensors"
START = "start"
_LOCK = "lock"


def can_resume(job: Job) -> bool:
    return (job.workspace / CHECKPOINT).is_file()


def model_at(job: Job, step: int) -> Path:
    return job.workspace / f"step-{step}"


def _encoder(model: Path) -> object:
    settings = model_format.read_manifest(model)["settings"]
    return settings.get("encoder"), settings.get("encoder_shape")


def start_to_resume(job: Job, start: Path) -> Path:
    """An update may have put the starting model on another encoder. The run's own best model then stands in."""
    own, output = job.workspace / START / start.name, Path(job.output)
    stored = (path.parent for path in job.workspace.glob(f"step-*/{model_format.MANIFEST}"))
    if not own.exists() and (best := next((it for it in stored if _encoder(it) != _encoder(start)), None)):
        # A run that was stopped has written the start's completion and credits to its output.
        was_written = (output / model_format.MANIFEST).is_file() and _encoder(output) == _encoder(best)
        files = model_format.shared_files(output if was_written else best)
        completion = {name: files[name] for name in model_format.COMPLETION_FILES if name in files}
        card = {model_format.CARD: files[model_format.CARD]}
        model_format.write_folder(own, model_format.with_completion(best, completion) | card)
    return own if own.exists() else start


def clear(job: Job, *kept: str) -> None:
    for path in job.workspace.iterdir():
        if path.name not in (*kept, _LOCK):
            with contextlib.suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextlib.contextmanager
def occupy(job: Job) -> Iterator[None]:
    """Keeps a second run away from the same model. The folder stays afterwards only if the run can resume."""
    missing = [folder for folder in (job.workspace, *job.workspace.parents) if not folder.exists()]
    lock = FileLock(job.workspace / _LOCK)
    try:
        job.workspace.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0)
    except Timeout:
        raise InputError("another run is training this model just now", job.output) from None
    except OSError as error:
        raise InputError(f"the model cannot be written here: {error.strerror}", job.output) from error
    try:
        _mend_output(real_path(job.output))
        yield
    finally:
        lock.release()
        if not can_resume(job):
            shutil.rmtree(job.workspace, ignore_errors=True)
            for folder in missing[1:]:
                with contextlib.suppress(OSError):  # It holds the model, or something else by now.
                    folder.rmdir()


def _mend_output(output: Path) -> None:
    """Clears up after a run that was killed inside `format.write_folder`, between its two renames or before."""
    for staging in output.parent.glob(glob.escape(f".{output.name}.") + "[a-z0-9_]" * 8):
        names = {path.name for path in staging.glob("*")}
        if names and names <= {"new", "old"}:
            if "old" in names and not output.exists():
                rename(staging / "old", output)
            shutil.rmtree(staging, ignore_errors=True)


def discard(job: Job) -> None:
    """Gives up a run's checkpoint, unless a run is using it just now."""
    if job.workspace.is_dir():
        with contextlib.suppress(InputError), occupy(job):
            clear(job)
