"""What CorpusSearch writes: an .out or .cod file, in which all but the trees is a comment."""

import re
import textwrap
import time
from collections import UserString
from collections.abc import Iterable, Iterator
from itertools import count, groupby
from typing import NamedTuple

from parser_core.formats.brackets.reader import parse_tree
from parser_core.search.corpussearch.coding import codings_in
from parser_core.search.corpussearch.command_file import Commands
from parser_core.search.corpussearch.listings import frames, lexicon
from parser_core.search.corpussearch.plan import HIT
from parser_core.search.corpussearch.query import plan_of, script_of
from parser_core.search.files import in_batches
from parser_core.search.matching.forest import outline_of
from parser_core.search.matching.matcher import UNBOUND, Matcher, Way
from parser_core.search.matching.query import numbered_nodes
from parser_core.trees.ids import id_of
from parser_core.trees.labels import category
from parser_core.trees.tree import Leaf, Tree
from parser_core.trees.wordless import label_of
from parser_core.version import VERSION

Trees = Iterable[tuple[tuple[str, int], str]]  # each sound tree's text, with its file's name and its number


class _Token(NamedTuple):
    """A sentence with the ways in which it matches: each the hit, then the arguments."""

    file: str
    number: int
    text: str
    ways: list[Way]
    changed: Tree | None

    @property
    def tree(self) -> Tree:
        return self.changed or parse_tree(self.text)


class Output:
    """`remarks` are complete once the output is."""

    def __init__(self, commands: Commands) -> None:
        self._commands, plan = commands, plan_of(commands)
        self._matcher = Matcher(plan.condition, [HIT, *plan.names])
        self._script = script_of(commands) if commands.columns or commands.revisions else None

    @property
    def remarks(self) -> list[str]:
        return self._script.remarks if self._script else self._commands.warnings

    def _tokens(self, trees: Trees) -> Iterator[_Token]:
        for keys, texts in in_batches(trees):
            ways = self._matcher.ways(texts)
            rewritten = self._script.rewrite(enumerate(texts)) if self._script else ()
            changed = {at: it.after for at, it in rewritten}
            for at, (key, text) in enumerate(zip(keys, texts, strict=True)):
                yield _Token(*key, text, sorted(way[1:] for way in ways.get(at, ())), changed.get(at))

    def _is_printed(self, token: _Token) -> bool:
        return not self._commands.formula or bool(token.ways) != self._commands["print_complement"]

    def lines(self, trees: Trees, name: str) -> Iterator[str]:
        """`name` is that of the output file."""
        commands, tokens = self._commands, self._tokens(trees)
        printed = (token.tree for token in tokens if self._is_printed(token))
        if "print_only" in commands.lists:
            yield from (line for tree in printed for line in self._only(tree))
        elif commands["copy_corpus"] or commands["reformat_corpus"]:
            yield from (f"{_laid_out(token.tree)}\n" for token in tokens)
        else:
            yield self._preface(name)
            if commands.frames:
                yield from frames(printed, *commands.frames, commands.labels("ignore_nodes"))
            elif commands["make_lexicon"]:
                yield from lexicon(printed, commands.labels("pos_labels"), commands.labels("text_labels"))
            else:
                yield from self._body(tokens)

    def coding_table(self, trees: Trees) -> list[list[object]]:
        """Titles, then a row for each CODING node."""
        rows: list[list[object]] = []
        for token in filter(self._is_printed, self._tokens(trees)):
            tree = token.tree
            for place, codes in codings_in(tree):
                label, words = label_of(place.node), " ".join(tree.words[place.start : place.end])
                rows.append([token.file, token.number + 1, id_of(tree), label, words, *map(_code, codes)])
        titles: list[object] = ["file", "sentence", "id", "label", "words"]
        width = max(map(len, [titles, *rows]))
        titles += [f"column{number}" for number in range(1, width - len(titles) + 1)]
        return [titles, *(row + ["_"] * (width - len(row)) for row in rows)]

    def _preface(self, name: str) -> str:
        commands = self._commands
        source = commands.path.name if commands.path else "(typed)"
        lines = [f"PREFACE:  \nEspalier {VERSION}\nDate:  {time.strftime('%a %b %d %H:%M:%S %Z %Y')}\n"]
        lines.append(f"command file:     {source}\noutput file:      {name}\n")
        lines += [f"remark: {commands.remark}\n"] * bool(commands.remark)
        lines.append(f"node:   {commands.boundary.labels.text}")
        lines.append(f"{'coding_query' if commands.columns else 'query'}:  {commands.formula_text}")
        return _comment(lines)

    def _body(self, tokens: Iterable[_Token]) -> Iterator[str]:
        totals, summary = [0, 0, 0], []
        for file, own in groupby(tokens, lambda token: token.file):
            yield _comment(["HEADER:", f"source file:  {file}"])
            counts = [0, 0, 0]
            for token in own:
                for at, number in enumerate((len({way[0] for way in token.ways}), bool(token.ways), 1)):
                    counts[at] += number
                    totals[at] += number
                if self._is_printed(token):
                    yield from self._sentence(token)
            summary.append(f"  {file}\t{'/'.join(map(str, counts))}")
            yield _comment(["FOOTER", "  source file, hits/tokens/total", summary[-1]])
        whole = ["whole search, hits/tokens/total", f"\t\t{'/'.join(map(str, totals))}"]
        yield _comment(["SUMMARY:  ", "source files, hits/tokens/total", *summary, *whole])

    def _sentence(self, token: _Token) -> Iterator[str]:
        commands, tree = self._commands, token.tree
        if commands["print_ur_text"]:
            words = textwrap.wrap(
                " ".join(tree.words), commands.margin, break_long_words=False, break_on_hyphens=False
            )
            yield "\n" + _comment([*words, *([f"({id_of(tree)})"] if id_of(tree) else [])], "/~*", "*~/")
        if commands["ur_text_only"] or commands["only_ur_text"]:
            return
        if token.ways and commands.formula and commands["print_comments"]:
            names = [name for name, _ in outline_of(parse_tree(token.text) if token.changed else tree)]
            nodes = ([f"{at} {names[at]}" for at in way if at != UNBOUND] for way in token.ways)
            yield _comment([f"{hit}:  {', '.join(arguments)}" for hit, *arguments in nodes])
        shown = _numbered(tree) if commands["print_indices"] else tree
        if not (token.ways and not token.changed and (commands["nodes_only"] or commands["remove_nodes"])):
            yield f"{_laid_out(shown)}\n"
            return
        addresses = [address for address, *_ in numbered_nodes(tree)]
        for address in dict.fromkeys(addresses[way[0]] for way in token.ways):
            node = shown.at(address)
            if commands["remove_nodes"] and isinstance(node, Tree):
                node = _emptied(node, tree.at(address))
            notes = [Leaf("ID", id_of(tree))] * bool(id_of(tree))
            is_whole = isinstance(node, Tree) and not address and tree.is_wrapper
            yield f"{_laid_out(node if is_whole else Tree('', (node, *notes)))}\n"

    def _only(self, tree: Tree) -> Iterator[str]:
        """The text of each node that print_only names, such as a string of codes."""
        ending = f"@{id_of(tree)}" * self._commands["add_ids"]
        for node, *_ in tree.locate():
            if self._commands.labels("print_only").include(label_of(node)):
                yield " ".join(_texts(node)) + ending


def _code(code: str) -> object:
    """A code such as - or +v must reach R as it is, and can do no harm in a spreadsheet."""
    return UserString(code) if re.fullmatch(r"[\w+-]+", code) else code


def _comment(lines: Iterable[str], opener: str = "/*", closer: str = "*/") -> str:
    """Users' text cannot end it."""
    return "\n".join([opener, *(line.replace(closer, f"* {closer[1:]}") for line in lines), closer])


def _texts(node: Tree | Leaf) -> list[str]:
    return [at.node.word for at in Tree("", (node,)).locate() if isinstance(at.node, Leaf)]


def _numbered(tree: Tree) -> Tree:
    numbers = count()

    def leaf(node: Leaf) -> Leaf:
        shown = Leaf(f"{next(numbers)} {node.tag}", node.text) if node.tag else node
        next(numbers)  # The word has a number too, which is not shown.
        return shown

    def bracket(node: Tree) -> Tree:
        label, children = f"{next(numbers)} {node.label}", []
        for child in node.children:
            children.append(bracket(child) if isinstance(child, Tree) else leaf(child))
        return Tree(label, tuple(children))

    return bracket(tree)


def _emptied(shown: Tree, plain: Tree | Leaf) -> Tree:
    """Each phrase of the node's own category within it keeps only its first words."""

    def visit(node: Tree) -> Tree:
        children: list[Tree | Leaf] = []
        for child in node.children:
            if isinstance(child, Tree) and category(child.label.split(" ")[-1]) == category(label_of(plain)):
                children.append(Leaf(child.label, f"RMV:{'_'.join(_texts(child)[:3])}..."))
            else:
                children.append(visit(child) if isinstance(child, Tree) else child)
        return Tree(node.label, tuple(children))

    return visit(shown)


def _laid_out(node: Tree | Leaf, column: int = 0) -> str:
    """As in the historical corpora: sisters under each other, unless they are just two words."""
    if isinstance(node, Leaf):
        return str(node)
    column += len(node.label) + 2
    is_flat = len(node.children) == 2 and all(isinstance(child, Leaf) for child in node.children)
    children = []
    for child in node.children:
        children.append(_laid_out(child, column))
    gap = " " if is_flat else "\n" + "\t" * (column // 8) + " " * (column % 8)
    return f"({node.label} {gap.join(children)})"
