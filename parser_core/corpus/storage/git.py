"""What git knows of a merge that is under way."""

import subprocess
from pathlib import Path

_SECONDS = 5


def merge_base(path: Path) -> bytes | None:
    """A file in conflict, as it was before either side changed it. None without git, or without such a merge."""
    try:
        command = ["git", "cat-file", "blob", f":1:./{path.name}"]
        no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        return subprocess.run(
            command,
            cwd=path.parent,
            capture_output=True,
            check=True,
            timeout=_SECONDS,
            creationflags=no_window,
        ).stdout
    except (OSError, subprocess.SubprocessError):
        return None
