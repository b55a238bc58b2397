"""Trees, files and parsers, with no window. These names are the public interface."""

# Each is imported when it is first used, since every entry point passes here before it can catch Ctrl+C.
_HOMES = {
    "Forbid": "trees.fixes",
    "InputError": "basics.errors",
    "Require": "trees.fixes",
    "RequireTag": "trees.fixes",
    "Tree": "trees.tree",
    "load_parser": "models.architectures",
    "read_trees": "corpus.reading",
}
__all__ = ["Forbid", "InputError", "Require", "RequireTag", "Tree", "load_parser", "read_trees"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from parser_core.basics.errors import InputError
    from parser_core.corpus.reading import read_trees
    from parser_core.models.architectures import load_parser
    from parser_core.trees.fixes import Forbid, Require, RequireTag
    from parser_core.trees.tree import Tree
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
