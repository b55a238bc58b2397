"""PyInstaller's description of the bundle: one folder, two executables. `build_spec/bundle.py` runs it."""

import pkgutil
import sys
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

ROOT = Path(SPECPATH).parents[1]
sys.path.insert(0, str(ROOT))

from build_spec.packaging import contents, desktop, distributions, notices
from parser_core import cli
from parser_core.models import format as model_format
from parser_core.basics.processes import CONSOLE_EXECUTABLE

work = Path(workpath)
needed = distributions.runtime_distributions()
distributions.require_cpu_torch(needed["torch"])

analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(ROOT)],
    hookspath=[str(Path(SPECPATH, "hooks"))],
    hiddenimports=sorted(
        {module.name for module in pkgutil.iter_modules(cli.__path__, "parser_core.cli.")}
        | {architecture.module for architecture in model_format.ARCHITECTURES.values()}
        | {architecture.runtime for architecture in model_format.ARCHITECTURES.values() if architecture.runtime}
    ),
    # huggingface_hub learns which libraries it may use from their metadata.
    datas=[entry for name in ("huggingface-hub", "onnx") for entry in copy_metadata(name)],
    excludes=[*distributions.foreign_modules(), *contents.UNUSED_MODULES],
    module_collection_mode=dict.fromkeys(contents.LOOSE_PACKAGES, "py"),
)

binaries = contents.pruned(analysis.binaries)
datas = list({entry[0]: entry for entry in contents.pruned(analysis.datas) + contents.own_files()}.values())
datas += contents.bytecode(datas, work / "bytecode")
datas += notices.write_notices(needed.values(), filter(contents.is_from_system, binaries), work / "notices")
binaries = contents.stripped(binaries, work / "stripped")

# NLTK's run-time hook would import all of NLTK before the window opens.
scripts = [script for script in analysis.scripts if script[0] != "pyi_rth_nltk"]
archive = PYZ(analysis.pure)
icon = desktop.write_system_icon(work)
executables = [
    EXE(
        archive,
        scripts,
        [("X utf8", None, "OPTION")],
        exclude_binaries=True,
        name=name,
        console=name == CONSOLE_EXECUTABLE,
        icon=icon,
        upx=False,
    )
    for name in (desktop.WINDOW_EXECUTABLE, CONSOLE_EXECUTABLE)
]
folder = COLLECT(*executables, binaries, datas, name="espalier", upx=False)

if sys.platform == "darwin":
    BUNDLE(folder, name="Espalier.app", icon=icon, bundle_identifier=desktop.IDENTIFIER, info_plist=desktop.info_plist())
