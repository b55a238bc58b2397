"""Reading a command file (.q or .c), with its definition files and the preference file beside it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from parser_core.basics.errors import InputError
from parser_core.corpus.sources import read_text
from parser_core.search.corpussearch.formulas import (
    LIST,
    Argument,
    Formula,
    FormulaReader,
    calls_in,
    did_you_mean,
)
from parser_core.search.corpussearch.labels import Labels, alternatives, labels_of
from parser_core.search.corpussearch.operations import REVISIONS, Revision, read_revision
from parser_core.search.errors import PatternError, ScriptError, line_and_column

_IGNORED = r"COMMENT|CODE|ID|LB|'|\"|,|E_S|.|/|RMV:*"
_LISTS = {
    "node": "$ROOT",
    "ignore_nodes": _IGNORED,
    "ignore_words": rf"{_IGNORED}|0|\**",
    **dict.fromkeys(["print_only", "pos_labels", "text_labels"], "*"),
}
_ADDITIONS = {"add_to_ignore": "ignore_nodes", "add_to_ignore_nodes": "ignore_nodes"}
_ADDITIONS["add_to_ignore_words"] = "ignore_words"
_SWITCHES = {
    **dict.fromkeys(["nodes_only", "remove_nodes", "print_indices", "print_complement", "add_ids"], False),
    **dict.fromkeys(
        ["ur_text_only", "only_ur_text", "copy_corpus", "reformat_corpus", "make_lexicon"], False
    ),
    **dict.fromkeys(["print_ur_text", "print_comments"], True),
}
# Espalier finds comments, endings and encodings by itself.
_OF_THE_CORPUS = [
    "corpus_line_comment",
    "corpus_comment_begin",
    "corpus_comment_end",
    "corpus_file_extension",
]
_OTHERS = ["query", "coding_query", "local_frames", "define", "begin_remark", "remark", "set_margin"]
_COMMANDS = [*_LISTS, *_ADDITIONS, *_SWITCHES, *_OF_THE_CORPUS, *_OTHERS, *REVISIONS]

_COMMENT = re.compile(
    r"(?P<kept>(?i:begin_remark\b.*?end_remark)|corpus_\w+:[^\n]*|\\.)|(?<!\|)//[^\n]*|(?<![^\s)}])/\*.*?(?:\*/|\Z)",
    re.DOTALL,
)
_LIKE_A_DEFINITION = re.compile(r"\$?[a-z]+[_A-Z][a-z]\w+")
_COMMAND = r"([A-Za-z_]+)\s*(?:\{([^{}]*)\})?\s*:"
_FILE_NAME = r"[^\n]*?\.def(?!\S)|\S+"
_LIST_VALUE = rf"(?![\w-]+\s*:\s){LIST}"


class CodingColumn(NamedTuple):
    """A coding query's column: each code with its condition, which is None for ELSE."""

    number: int
    codes: list[tuple[str, Formula | None]]


@dataclass
class Commands:
    """What a command file says. `lists` has only those that it gives."""

    path: Path | None
    lists: dict[str, str] = field(default_factory=dict)
    switches: dict[str, bool] = field(default_factory=_SWITCHES.copy)
    definitions: dict[str, str] = field(default_factory=dict)
    formula: Formula | None = None
    formula_text: str = ""
    line: int = 1  # of the query
    boundary: Argument = Argument("$ROOT", labels_of("$ROOT"))  # noqa: RUF009
    flags: dict[str, list[str]] = field(default_factory=dict)
    revisions: list[Revision] = field(default_factory=list)
    columns: list[CodingColumn] = field(default_factory=list)
    frames: tuple[Labels, Labels] | None = None  # the tags and the words
    remark: str = ""
    margin: int = 78
    warnings: list[str] = field(default_factory=list)

    def labels(self, command: str) -> Labels:
        return labels_of(self.lists.get(command, _LISTS[command]))

    @property
    def is_about_codes(self) -> bool:
        return bool(self.columns) or self.lists.get("print_only", "").startswith("CODING")

    def __getitem__(self, switch: str) -> bool:
        return self.switches[switch]


def _without_comments(text: str) -> str:
    """Comments become spaces, so that all else keeps its line and column."""
    text = re.sub(r"\r\n?", "\n", text)
    return _COMMENT.sub(lambda found: found["kept"] or re.sub(r"[^\n]", " ", found[0]), text)


class _FileReader(FormulaReader):
    def __init__(self, text: str, path: Path | None, commands: Commands, folders: Sequence[Path]) -> None:
        super().__init__(_without_comments(text), commands.definitions)
        self._path, self._commands, self._folders = path, commands, folders

    def line_of(self, offset: int) -> int:
        return line_and_column(self.text, offset)[0]

    @contextmanager
    def _telling_lines(self) -> Iterator[None]:
        try:
            yield
        except RecursionError:
            raise ScriptError("it is nested too deeply", self.text, self.at, self._path, "query") from None
        except PatternError as error:
            offset = min((error.column or 1) - 1, len(self.text.rstrip()))
            raise ScriptError(error.fault, self.text, offset, self._path, "query") from None
        for offset, text in self.warnings:
            warning = InputError(f"warning: {text}", self._path, self.line_of(offset))
            self._commands.warnings.append(str(warning))

    def read_definitions(self) -> None:
        """A definition may use any other of its file, or of an earlier one, after a dollar sign."""
        own: dict[str, re.Match[str]] = {}

        def resolved(name: str, within: tuple[str, ...]) -> str:
            if name in within:
                raise self.fault(f"{name} is defined by itself", own[name].start())
            parts = alternatives("".join(own[name][0].split()))
            return "|".join(used(part, (*within, name)) if part[0] == "$" else part for part in parts)

        def used(part: str, within: tuple[str, ...]) -> str:
            return resolved(part[1:], within) if part[1:] in own else self.expanded(part)

        with self._telling_lines():
            while not self.sees("$"):
                if (name := self.take(r"\$?([^\s:|]+)\s*:")) and (value := self.take(_LIST_VALUE)):
                    own[name[1]] = value
                else:
                    stray = name or self.need(r"[^\n]+", "a definition")
                    self.warnings.append((stray.start(), f"{stray[0].strip()[:30]} defines nothing"))
            self.definitions |= {name: resolved(name, ()) for name in own}

    def read_commands(self, is_query: bool) -> None:
        with self._telling_lines():
            # A definition file may be named after the query that needs it.
            plain = re.sub(r"(?is)begin_remark\b.*?end_remark", lambda found: " " * len(found[0]), self.text)
            for found in re.finditer(rf"(?i)(?<!\S)define\s*:\s*({_FILE_NAME})", plain):
                self._define(found)
            if self._path is None and not self.sees(f"{_COMMAND}|$"):
                self._query()  # just a formula, as typed in the window
            while not self.sees("$"):
                self._command()
            if is_query:
                self._finish()

    def _define(self, found: re.Match[str]) -> None:
        name = Path(found[1].replace("\\", "/"))
        places = [folder / each for each in (name, name.name) for folder in self._folders]
        if not (path := next(filter(Path.is_file, places), None)):
            cause = f"the definition file {found[1]} is neither beside the query nor in the working folder"
            raise self.fault(cause, found.start(1))
        _FileReader(read_text(path), path, self._commands, ()).read_definitions()

    def _command(self) -> None:
        if self.sees(r"[)}]"):
            raise self.fault(f"this {self.text[self.at]} closes nothing")
        if self.sees(r"\(") and self._commands.formula:
            raise self.fault("AND or OR must stand here")
        found = self.take(r"(?i:(begin_remark))\b()\s*:?")
        found = found or self.need(_COMMAND, "a command, such as node: or query:,")
        name, commands = found[1].lower(), self._commands
        if name in _LISTS or name in _ADDITIONS:
            value = self.need(_LIST_VALUE, "a list of labels")
            text = self.labels(self.expanded("".join(value[0].split())), value.start()).text
            earlier = f"{commands.labels(_ADDITIONS[name]).text}|" if name in _ADDITIONS else ""
            commands.lists[_ADDITIONS.get(name, name)] = earlier + text
        elif name in _SWITCHES:
            commands.switches[name] = self.need(r"(?i:true|false|t|f)(?!\S)", "true or false")[0][0] in "tT"
        elif name in REVISIONS:
            commands.revisions.append(read_revision(self, found, self.line_of(found.start())))
        elif name == "query":
            self._query()
        elif name == "coding_query":
            self._coding_query()
        elif name == "local_frames":
            frame = self.need(rf"\(\s*({LIST})\s+(?i:over)\s+({LIST})\s*\)", "(TAGS over WORDS)")
            tags, words = (self.labels(self.expanded(frame[at]), frame.start(at)) for at in (1, 2))
            commands.frames = tags, words
        elif name == "begin_remark":
            remark = self.need(r"(?is:(.*?)end_remark)\s*?:?", "a remark, and then end_remark,")
            commands.remark = remark[1].strip()
        elif name == "remark":
            commands.remark = self.need(r"[^\n]*", "a remark")[0].strip()
        elif name == "set_margin":
            commands.margin = max(int(self.need(r"\d{1,9}", "a number")[0]), 20)
        elif name == "define" or name in _OF_THE_CORPUS:
            self.need(_FILE_NAME if name == "define" else r"\S+", "a value")
        else:
            raise self.fault(f"{found[1]} is not a command{did_you_mean(name, _COMMANDS)}", found.start())

    def _only_query(self) -> None:
        if self._commands.formula or self._commands.columns:
            raise self.fault("a file can have only one query")
        self.sees("")
        self._commands.line = self.line_of(self.at)

    def _query(self) -> None:
        self._only_query()
        start = self.at
        self._commands.formula = self.formula()
        self._commands.formula_text = self.text[start : self.at].strip()

    def _coding_query(self) -> None:
        self._only_query()
        columns, start = self._commands.columns, self.at
        while not columns or self.sees(r"\d"):
            found = self.need(r"([1-9]\d{0,3})\s*:?\s*\{", "a column, such as 1: {,")
            column = CodingColumn(int(found[1]), [])
            if any(other.number == column.number for other in columns):
                raise self.fault(f"there is a column {column.number} already", found.start())
            while not self.take(r"\}"):
                if self.sees(r"$|\d+\s*:\s*\{(?!\d+\})"):
                    raise self.fault("the closing } of this { is missing", found.end() - 1)
                code = self.need(r"\\?([^\s:()]+)\s*:", "a code and a colon")[1]
                column.codes.append((code, None if self.take(r"(?i:ELSE)(?![^\s}])") else self.formula()))
            columns.append(column)
        self._commands.formula_text = self.text[start : self.at].strip()

    def _finish(self) -> None:
        commands = self._commands
        commands.flags, commands.boundary = self.flags, self.node_argument(commands.labels("node"))
        lists_corpus = (
            commands["reformat_corpus"] or commands["make_lexicon"] or "print_only" in commands.lists
        )
        if not (commands.formula or commands.columns or commands.frames or lists_corpus):
            raise self.fault("query: or coding_query: is missing")
        calls = list(calls_in(commands.formula, with_negated=False)) if commands.formula else []
        named = {argument.name for call in calls for argument in call.nodes}
        for revision in commands.revisions:
            for flag in revision.flags:
                if named.isdisjoint(self.flags.get(flag, ())):
                    raise self.fault(f"no node of the query has the flag {{{flag}}}", revision.offset)
        ignored = commands.labels("ignore_nodes")
        for argument in {it.name: it for call in calls for it in call.nodes}.values():
            for name in filter(_LIKE_A_DEFINITION.fullmatch, alternatives(argument.labels.text)):
                self.warnings.append((argument.offset, f"{name} is not defined, so it is taken for a word"))
        for call in calls:
            if (target := call.target) and call.function.skips_ignored and not target.is_negated:
                parts = [re.sub(r"\\(.)|\*", r"\1", part) for part in alternatives(target.labels.text)]
                if all(map(ignored.include, parts)):
                    fault = f"{target.name} is among the ignored nodes, so it is never found"
                    self.warnings.append((target.offset, f"{fault}; write ignore_nodes: null"))


def read_commands(text: str, path: Path | None = None, folder: Path | None = None) -> Commands:
    """Definitions are looked for beside the file, in the working folder, in `folder`, and above the file."""
    commands, beside = Commands(path), path and path.absolute().parent
    folders = [each for each in (path and path.parent, Path(), folder, beside and beside.parent) if each]
    for preferences in sorted(path.parent.glob("[!.]*.prf"))[:1] if path else ():
        _FileReader(read_text(preferences), preferences, commands, folders).read_commands(is_query=False)
    _FileReader(text, path, commands, folders).read_commands(is_query=True)
    return commands


def open_commands(path: Path, folder: Path | None = None) -> Commands:
    return read_commands(read_text(path), path, folder)
