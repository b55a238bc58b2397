"""Real git, kept from the user's own set-up, and settling what it leaves."""

import os
import shutil
import subprocess

import pytest

from parser_core.agreement.merges import Merge, conflict_at
from parser_core.corpus.storage.stored import StoredDocument

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")


def git(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 or "CONFLICT" in done.stdout, done.stderr
    return done.stdout


def settle(path, otherwise=None):
    """As the window does, and then saved and opened again. Only `otherwise` lets a choice be left to a person."""
    document = StoredDocument.open(path)
    for at in reversed(range(len(document))):
        if conflict_at(document, at):
            merge = Merge(document, at)
            for case in map(merge.proceedings.case_of, merge.proceedings.disagreements):
                assert case.is_settled or otherwise is not None
                case.choices = case.choices or dict.fromkeys(range(case.count), otherwise)
            document.replace(at, at + 1, merge.sentences())
    document.save()
    document.close()
    return StoredDocument.open(path)
