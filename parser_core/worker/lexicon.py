"""What the window asks about all the words and names of a corpus."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from parser_core.formats.brackets.reader import parse_tree
from parser_core.project.usage import Usage
from parser_core.trees.lemmas import LexiconEntry, entry_of
from parser_core.trees.tree import Leaf
from parser_core.worker.protocol import Request
from parser_core.worker.results import Result
from parser_core.worker.survey import Surveyor, TreeSource


@dataclass(eq=False)
class Use(Result):
    entry: LexiconEntry


class CountUsage(Request[Surveyor, Usage]):
    sources: Sequence[TreeSource]

    def answer(self, surveyor: Surveyor) -> Usage:
        return Usage(parse_tree(text) for _, text in surveyor.texts(self.sources, []))


class CountEntries(Request[Surveyor, list[tuple[LexiconEntry, int]]]):
    """Commonest first. `mark` stands before a lemma, or is "" where words are written without."""

    sources: Sequence[TreeSource]
    mark: str

    def answer(self, surveyor: Surveyor) -> list[tuple[LexiconEntry, int]]:
        texts = surveyor.texts(self.sources, [])
        words = Counter(word for _, text in texts for word in parse_tree(text).word_leaves())
        entries: Counter[LexiconEntry] = Counter()
        for word, count in words.items():
            entries[entry_of(word, self.mark)] += count
        return entries.most_common()


class FindUses(Request[Surveyor, None]):
    sources: Sequence[TreeSource]
    mark: str
    entries: Collection[LexiconEntry]

    def answer(self, surveyor: Surveyor) -> None:
        wanted = set(self.entries)
        # A file may spell any other form with escapes, or leave it out as in (,).
        forms = {entry.form if entry.form.isalnum() else "" for entry in wanted}
        for key, text in surveyor.texts(self.sources, []):
            if not any(form in text for form in forms):
                continue
            tree = parse_tree(text)
            for node, address, start, end in tree.locate():
                if isinstance(node, Leaf) and start < end and (entry := entry_of(node, self.mark)) in wanted:
                    surveyor.add(Use.at(tree, key, (start, end), address, entry=entry))
        surveyor.finish(None)
