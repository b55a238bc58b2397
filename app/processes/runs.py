"""The window's training runs on disk, so that one can resume after the window has closed or crashed."""

from __future__ import annotations

import contextlib
import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import FileLock, Timeout

from parser_core.basics import folders
from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically
from parser_core.models import library
from parser_core.training import workspace
from parser_core.training.job import Job, TrainingSource, read_job

_JOB = "job.json"
_ACCEPTED = "accepted.mrg"
_LOCK = "lock"


def _home() -> Path:
    return folders.data_folder() / "training"


@dataclass(frozen=True)
class Run:
    """A job and its folder. The lock says that a window has it in hand."""

    folder: Path
    job: Job
    lock: FileLock

    @property
    def name(self) -> str:
        return Path(self.job.output).name

    @property
    def job_file(self) -> Path:
        return self.folder / _JOB

    @property
    def accepted_file(self) -> Path:
        return self.folder / _ACCEPTED

    @property
    def can_resume(self) -> bool:
        return workspace.can_resume(self.job)

    def put_down(self) -> None:
        """Keeps the run only if it can resume."""
        self.lock.release(force=True)
        if not self.can_resume:
            self.discard()

    def discard(self) -> None:
        """The model that a stopped run has already written stays."""
        self.lock.release(force=True)
        workspace.discard(self.job)
        shutil.rmtree(self.folder, ignore_errors=True)


def new_run(job: Job, accepted: Sequence[str] = ()) -> Run:
    """The accepted trees are copied, so that annotation can go on without changing the run's data."""
    try:
        _home().mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix="run-", dir=_home()))
        lock = FileLock(folder / _LOCK)
        lock.acquire()
    except OSError as error:
        raise InputError(f"training needs to write here: {error.strerror}", _home()) from error
    if accepted:
        job = replace(job, sources=(*job.sources, TrainingSource(str(folder / _ACCEPTED))))
    run = Run(folder, job, lock)
    try:
        if accepted:
            write_atomically(run.accepted_file, "\n\n".join([*accepted, ""]).encode("utf-8", "replace"))
        write_atomically(run.job_file, json.dumps(job.to_json(), indent=1).encode())
    except InputError:
        run.put_down()
        raise
    return run


def take_unfinished_run() -> Run | None:
    """The newest run that can resume and that no window has in hand. Leftovers of dead ones are cleared."""
    for job_file in sorted(_home().glob(f"*/{_JOB}"), key=lambda file: -file.stat().st_mtime):
        # A damaged or newer job is left as it is.
        with contextlib.suppress(InputError, OSError, Timeout):
            run = Run(job_file.parent, read_job(job_file), FileLock(job_file.with_name(_LOCK)))
            run.lock.acquire(timeout=0)
            if run.can_resume:
                return run
            run.put_down()
    return None


def delete_unneeded_model(model: Path) -> None:
    """A run that is going on, or can resume, reads its starting model again at its end."""
    for job_file in _home().glob(f"*/{_JOB}"):
        try:
            job = read_job(job_file)
        except (InputError, OSError):
            continue
        if any(name and Path(name).resolve() == model.resolve() for name in (job.start_from, job.baseline)):
            raise InputError(f"the unfinished training of {Path(job.output).name} needs this model", model)
    library.delete_model(model)
