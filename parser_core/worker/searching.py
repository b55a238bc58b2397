"""The window's requests to search, count, export and rewrite."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically
from parser_core.basics.spreadsheets import write_csv
from parser_core.corpus.original import PLACEHOLDER_TEXT
from parser_core.edits.links import label_of
from parser_core.search.errors import RuleError, ScriptError
from parser_core.search.files import search
from parser_core.search.queries import Language, read_query
from parser_core.search.reports import Feature, frequencies, match_table, match_trees
from parser_core.search.rewriting import changes_in
from parser_core.trees.tree import Leaf, Tree
from parser_core.worker.protocol import Request
from parser_core.worker.results import Hit, Rewriting
from parser_core.worker.survey import Summary, Surveyor, TreeSource

ExportKind = Literal["table", "nodes", "sentences"]


class Searched(NamedTuple):
    """`names` are the pattern's, and `remarks` its warnings."""

    notes: Sequence[str]
    matches: int
    sentences: int
    names: Sequence[str]
    remarks: Sequence[str]


@dataclass(frozen=True)
class Search(Request[Surveyor, Searched]):
    """Sends a result for each of the first `limit` matches, and counts them all."""

    sources: Sequence[TreeSource]
    file_names: Sequence[str]
    text: str
    language: Language
    limit: int = 0

    def answer(self, surveyor: Surveyor) -> Searched:
        query, notes = read_query(self.text, self.language), list[str]()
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
        return surveyor.finish(Searched(notes, matches, sentences, query.names, remarks))

    def named_trees(self, surveyor: Surveyor) -> Iterator[tuple[tuple[str, int], str]]:
        for (file, number), text in surveyor.texts(self.sources, []):
            yield (self.file_names[file], number), text


@dataclass(frozen=True)
class Count(Request[Surveyor, list[tuple[str, int]]]):
    """The frequency table of a search's matches or, with `node`, of the nodes of that name."""

    search: Search
    node: str
    feature: Feature

    def answer(self, surveyor: Surveyor) -> list[tuple[str, int]]:
        query = read_query(self.search.text, self.search.language, self.node)
        return frequencies(search(query, self.search.named_trees(surveyor)), self.feature)


@dataclass(frozen=True)
class Export(Request[Surveyor, int]):
    """Writes all of a search's matches, and replies with their number."""

    search: Search
    kind: ExportKind
    path: Path

    def answer(self, surveyor: Surveyor) -> int:
        query = read_query(self.search.text, self.search.language, with_names=self.kind == "table")
        results = search(query, self.search.named_trees(surveyor))
        if self.kind == "table":
            rows = list(match_table(query, results))
            write_csv(self.path, rows)
            return len(rows) - 1
        lines = list(match_trees(results, whole=self.kind == "sentences"))
        write_atomically(self.path, "".join(lines).encode(errors="replace"))
        return len(lines)


@dataclass(frozen=True)
class Rewrite(Request[Surveyor, Summary]):
    """Sends each tree that a script would change. A fault's column counts through the whole script."""

    sources: Sequence[TreeSource]
    file_names: Sequence[str]
    script: str

    def answer(self, surveyor: Surveyor) -> Summary:
        from parser_core.search.tsurgeon.rules import read_tsurgeon  # It loads numpy.

        notes: list[str] = []
        trees = (each for each in surveyor.texts(self.sources, notes) if not PLACEHOLDER_TEXT.match(each[1]))
        try:
            script = read_tsurgeon(self.script)
            for place, rewritten in script.rewrite(trees):
                before, after, _ = rewritten
                spans, words = changes_in(before, after) if after else ([], [])
                span = min([*spans, *((at, at + 1) for at in words)], default=(0, len(before.words)))
                new_tree, message = str(after) if after else None, " ".join(rewritten.notices)
                surveyor.add(Rewriting.at(before, place, span, new_tree=new_tree, message=message))
        except ScriptError as error:
            error.column += sum(len(line) + 1 for line in self.script.split("\n")[: error.line - 1])
            raise
        except RuleError as error:
            place = f"sentence {error.key[1] + 1} of {self.file_names[error.key[0]]}"
            raise InputError(f"in {place}, {error.cause}") from None
        return surveyor.finish(Summary([*script.remarks, *(f"not changed: {note}" for note in notes)]))
