"""Replaces the usual hook, which bundles every nltk_data folder on the build machine."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("nltk", includes=["VERSION"])
