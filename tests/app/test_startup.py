import subprocess
import sys

import pytest

from app.qt_check import window_problem
from app.startup import open_window

linux_only = pytest.mark.skipif(
    sys.platform != "linux", reason="only Linux takes Qt's libraries from the system"
)


@linux_only
def test_missing_libraries_are_named_with_their_packages():
    problem = window_problem(
        {"DISPLAY": ":0"}, lambda library: library not in ("libxcb-cursor.so.0", "libEGL.so.1")
    )
    assert "libEGL.so.1, libxcb-cursor.so.0" in problem and problem.endswith(
        "apt install libegl1 libxcb-cursor0"
    )


@linux_only
def test_a_missing_display_is_named_and_offscreen_needs_none():
    assert "DISPLAY" in window_problem({}, lambda library: True)
    assert window_problem({"QT_QPA_PLATFORM": "offscreen"}, lambda library: "xcb" not in library) == ""


def test_a_missing_file_is_refused_in_one_line(capsys, tmp_path):
    assert open_window([str(tmp_path / "absent.mrg")]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_no_heavy_library_is_imported_before_the_first_paint():
    code = "import sys, app.launch, app.main_window; print(*{'torch', 'numpy', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []
