"""Replaces the usual hook, which also takes torch's tests, headers and tools."""

from pathlib import Path

from PyInstaller.utils.hooks import get_package_paths

_TORCH = Path(get_package_paths("torch")[1])
# The optimizers import torch._dynamo, which loads its polyfills by name.
_LOADED_BY_NAME = ("_dynamo/polyfills", "_native")
_FOR_TESTS = ("test", "aoti_custom_ops", "backend_with_compiler")

hiddenimports = [
    ".".join(source.relative_to(_TORCH.parent).with_suffix("").parts).removesuffix(".__init__")
    for folder in _LOADED_BY_NAME
    for source in sorted((_TORCH / folder).rglob("*.py"))
]
binaries = [
    (str(library), "torch/lib")
    for library in sorted((_TORCH / "lib").iterdir())
    if {".so", ".dll", ".dylib"} & set(library.suffixes) and not any(it in library.name for it in _FOR_TESTS)
]
# torch refuses to load without this program, which Espalier never starts.
binaries += [(str(program), "torch/bin") for program in _TORCH.glob("bin/torch_shm_manager")]
# torch finds its libraries beside one another, and a link to one from elsewhere misleads it.
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]
