"""The compiled breakers import this module, and on Windows find ICU's libraries in a folder beside the package."""

from PyInstaller.utils.hooks import collect_delvewheel_libs_directory

hiddenimports = ["icu4py.locale"]
datas, binaries = collect_delvewheel_libs_directory("icu4py")
