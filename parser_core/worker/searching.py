"""The window's requests to search, count, export and rewrite."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically
from parser_core.basics.spreadsheets import csv_text, write_csv
from parser_core.corpus.original import PLACEHOLDER_TEXT
from parser_core.search.errors import RuleError, ScriptError
from parser_core.search.files import search
from parser_core.search.found import Query
from parser_core.search.queries import Language, commands_of, read_query, read_script
from parser_core.search.reports import Feature, frequencies, match_table, match_trees
from parser_core.search.rewriting import changes_in
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import label_of
from parser_core.worker.protocol import Request
from parser_core.worker.results import Hit, Rewriting
from parser_core.worker.survey import Summary, Surveyor, TreeSource

ExportKind = Literal["table", "nodes", "sentences", "output", "codings"]


class Searched(NamedTuple):
    """`names` are the pattern's, and `remarks` its warnings."""

    notes: Sequence[str]
    matches: int
    sentences: int
    names: Sequence[str]
    remarks: Sequence[str]
    changes_trees: bool = False  # a CorpusSearch query may also revise or code
    has_codes: bool = False


class Search(Request[Surveyor, Searched]):
    """Sends a result for each of the first `limit` matches, and counts them all."""

    sources: Sequence[TreeSource]
    file_names: Sequence[str]
    text: str
    language: Language
    limit: int = 0
    folder: Path | None = None  # where query and definition files may be

    def query(self, node: str = "", with_names: bool = False) -> Query:
        try:
            return read_query(self.text, self.language, node, with_names, self.folder)
        except ScriptError as error:
            error.column *= error.path is None  # A file's column is not in the typed text.
            raise

    def answer(self, surveyor: Surveyor) -> Searched:
        query, notes = self.query(), list[str]()
        matches = sentences = 0
        for place, found in search(query, surveyor.texts(self.sources, notes)):
            for match in found.matches[: self.limit - matches] if matches < self.limit else ():
                node = found.tree.at(match.address)
                is_word = isinstance(node, Leaf) and node.is_word
                span = match.start, match.end
                address = None if match.is_text and isinstance(node, Tree) else match.address
                surveyor.add(Hit.at(found.tree, place, span, address, label=label_of(node), is_word=is_word))
            matches, sentences = matches + found.count, sentences + 1
        remarks = [str(remark) for remark in query.remarks]
        searched = Searched(notes, matches, sentences, query.names, remarks)
        if self.language == "corpussearch":
            commands = commands_of(self.text, self.folder)
            changes_trees = bool(commands.columns or commands.revisions)
            searched = searched._replace(changes_trees=changes_trees, has_codes=commands.is_about_codes)
        return surveyor.finish(searched)

    def named_trees(self, surveyor: Surveyor) -> Iterator[tuple[tuple[str, int], str]]:
        for (file, number), text in surveyor.texts(self.sources, []):
            yield (self.file_names[file], number), text


class Count(Request[Surveyor, list[tuple[str, int]]]):
    """The frequency table of a search's matches or, with `node`, of the nodes of that name."""

    search: Search
    node: str
    feature: Feature

    def answer(self, surveyor: Surveyor) -> list[tuple[str, int]]:
        query = self.search.query(self.node)
        return frequencies(search(query, self.search.named_trees(surveyor)), self.feature)


class Export(Request[Surveyor, int]):
    """Writes all of a search's matches, and replies with their number, or with 0 for an output file."""

    search: Search
    kind: ExportKind
    path: Path

    def answer(self, surveyor: Surveyor) -> int:
        if self.kind in ("output", "codings"):
            return self._as_corpussearch(surveyor)
        query = self.search.query(with_names=self.kind == "table")
        results = search(query, self.search.named_trees(surveyor))
        if self.kind == "table":
            rows = list(match_table(query, results))
            write_csv(self.path, rows)
            return len(rows) - 1
        lines = list(match_trees(results, whole=self.kind == "sentences"))
        write_atomically(self.path, "".join(lines).encode(errors="replace"))
        return len(lines)

    def _as_corpussearch(self, surveyor: Surveyor) -> int:
        from parser_core.search.corpussearch.output import Output  # It loads numpy.

        output = Output(commands_of(self.search.text, self.search.folder))
        trees = self.search.named_trees(surveyor)
        if self.kind == "codings":  # R would take a byte order mark for part of the first title.
            rows = output.coding_table(trees)
            write_atomically(self.path, csv_text(rows).encode(errors="replace"))
            return len(rows) - 1
        text = "".join(f"{line}\n" for line in output.lines(trees, self.path.name))
        write_atomically(self.path, text.encode(errors="replace"))
        return 0


class Rewrite(Request[Surveyor, Summary]):
    """Sends each tree that a script would change. A fault's column counts through the whole script."""

    sources: Sequence[TreeSource]
    file_names: Sequence[str]
    script: str
    path: Path | None = None  # of a CorpusSearch query, for its definitions and preferences
    folder: Path | None = None

    def answer(self, surveyor: Surveyor) -> Summary:
        from parser_core.search.corpussearch.coding import codings_in  # It loads numpy.

        notes: list[str] = []
        trees = (each for each in surveyor.texts(self.sources, notes) if not PLACEHOLDER_TEXT.match(each[1]))
        try:
            script = read_script(self.script, self.path, self.folder)
            for place, rewritten in script.rewrite(trees):
                before, after, _ = rewritten
                spans, words = changes_in(before, after) if after else ([], [])
                span = min([*spans, *((at, at + 1) for at in words)], default=(0, len(before.words)))
                codes = [[":".join(it) for _, it in codings_in(tree)] for tree in (before, after or before)]
                message = " ".join(rewritten.notices + codes[1] * (codes[0] != codes[1]))
                new_tree = str(after) if after else None
                surveyor.add(Rewriting.at(before, place, span, new_tree=new_tree, message=message))
        except ScriptError as error:
            error.column *= error.path in (None, self.path)
            raise
        except RuleError as error:
            where = f"sentence {error.key[1] + 1} of {self.file_names[error.key[0]]}"
            raise InputError(f"in {where}, {error.cause}") from None
        return surveyor.finish(Summary([*script.remarks, *(f"not changed: {note}" for note in notes)]))
