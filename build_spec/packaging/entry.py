"""What both of the bundle's executables run."""

import os
import runpy
import sys

import resources
from app.launch import main

TRAINING_SCRIPT = resources.FOLDER.parent / "build_spec" / "train.py"


def prepare_process() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # as in the windowed executable on Windows
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    # A child Espalier then finds its own libraries, and a browser or a file manager does not get ours.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
    if sys.platform == "linux":
        for name in ("LD_LIBRARY_PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            os.environ.pop(name, None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


if __name__ == "__main__":
    prepare_process()
    if sys.argv[1:2] == [TRAINING_SCRIPT.name]:
        del sys.argv[0]
        runpy.run_path(str(TRAINING_SCRIPT), run_name="__main__")
    else:
        sys.exit(main())
