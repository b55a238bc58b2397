"""chardet's compiled modules import each other, and a library of mypyc's, where PyInstaller cannot see it."""

from importlib.metadata import files

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("chardet", includes=["models/*.bin"])
hiddenimports = collect_submodules("chardet")
hiddenimports += [file.name.partition(".")[0] for file in files("chardet") or () if "__mypyc" in file.name]
