"""TIGER-XML. As in TIGERSearch's Penn corpora, a function tag labels an edge, an empty element is a terminal,
and an index is a secondary edge from the trace to its antecedent."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import StringIO
from pathlib import PurePosixPath
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, indent, tostring
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException

from parser_core.basics.errors import InputError
from parser_core.formats.exchange.exported import Exported
from parser_core.formats.exchange.imported import Imported, Phrase, graph_tree, tagged_word
from parser_core.trees.labels import LabelParts, split_label
from parser_core.trees.tree import METADATA, Leaf, Tree, unescape_round_brackets

SIGNATURE = (
    r"(?s)\s*+(?=<).*?<(?:graph\b[^<>]*+>\s*+<terminals|terminals>\s*+<t|annotation>\s*+<feature"
    r"|subcorpus\s[^<>]*?external)\b"
)
SUBCORPUS = r"(?s)\s*+(?:<[?!].*?>\s*+)*+<subcorpus\b"
_NO_LABEL, _GAP, _SAME = "--", "=", "-"
_TRACE_INDEX = re.compile(r"(.+?)(?:-(\d+))?")
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<corpus id="espalier">
<head>
  <annotation>
    <feature name="word" domain="T" />
    <feature name="pos" domain="T" />
    <feature name="cat" domain="NT" />
    <edgelabel />
    <secedgelabel />
  </annotation>
</head>
<body>
"""

Edge = tuple[str, str, str]  # from, label, to


class _Graph:
    def __init__(self, line: int) -> None:
        self.line = line
        self.leaves: list[Leaf] = []
        self.nodes: dict[str, Phrase | int] = {}
        self.edges: list[Edge] = []
        self.secondary_edges: list[Edge] = []

    def node(self, name: str) -> Phrase | int:
        if name not in self.nodes:
            raise InputError(
                f"an edge of this sentence leads to {name!r}, which is not in it", line=self.line
            )
        return self.nodes[name]

    def add_indices(self) -> None:
        numbers: dict[Phrase, int] = {}
        for source, label, target in self.secondary_edges:
            node, antecedent = self.node(source), self.nodes.get(target)
            if not isinstance(antecedent, Phrase):
                continue
            if isinstance(node, int) and self.leaves[node].tag == "-NONE-":
                number = numbers.setdefault(antecedent, len(numbers) + 1)
                self.leaves[node] = replace(self.leaves[node], text=f"{self.leaves[node].text}-{number}")
            elif isinstance(node, Phrase) and label in (_GAP, _SAME):
                node.label += f"{label}{numbers.setdefault(antecedent, len(numbers) + 1)}"
        for antecedent, number in numbers.items():
            antecedent.label += f"-{number}"

    def tree(self) -> Tree:
        for source, label, target in self.edges:
            parent, child = self.node(source), self.node(target)
            if isinstance(parent, Phrase):
                parent.children.append(child)
            if isinstance(child, Phrase) and label.strip("-"):
                child.label += f"-{label}"
        self.add_indices()
        phrases = [node for node in self.nodes.values() if isinstance(node, Phrase)]
        return graph_tree(phrases, self.leaves, self.line)


class _Reader(ContentHandler):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[Imported] = []
        self.graph: _Graph | None = None
        self.current = ""
        self.place = Locator()

    def setDocumentLocator(self, locator: Locator) -> None:
        self.place = locator

    def startElement(self, name: str, attributes: AttributesImpl) -> None:
        graph, line, get = self.graph, self.place.getLineNumber() or 1, attributes.get
        if name == "subcorpus" and (external := get("external")):
            self.found.append(Imported(line, PurePosixPath(unquote(external.removeprefix("file:")))))
        elif name == "s" or (name == "graph" and graph is None):
            self.graph = _Graph(line)
        elif graph and name == "t":
            self.current = get("id") or get("xml:id", "")
            graph.nodes[self.current] = len(graph.leaves)
            tag = (get("pos") or get("tag", "")).removeprefix(_NO_LABEL)
            graph.leaves.append(tagged_word(tag, get("word") or get("form", ""), line))
        elif graph and name == "nt":
            self.current = get("id") or get("xml:id", "")
            graph.nodes[self.current] = Phrase(get("cat", "").removeprefix(_NO_LABEL) or "X")
        elif graph and name in ("edge", "secedge"):
            edges = graph.edges if name == "edge" else graph.secondary_edges
            edges.append((self.current, get("label", ""), get("idref", "")))

    def endElement(self, name: str) -> None:
        if name == "graph" and self.graph:
            self.found.append(Imported(self.graph.line, self.graph.tree()))
            self.graph = None


def read(text: str) -> list[Imported]:
    from defusedxml.sax import parse  # Slow to import.

    reader = _Reader()
    try:
        parse(StringIO(text.lstrip()), reader)
    except SAXParseException as error:
        raise InputError(f"the XML is damaged: {error.getMessage()}", line=error.getLineNumber()) from None
    except DefusedXmlException:
        cause = "the XML declares entities or refers to other files: remove its DOCTYPE"
        raise InputError(cause, line=reader.place.getLineNumber()) from None
    return reader.found


class _Writer:
    def __init__(self, name: str) -> None:
        self.name = name
        self.sentence = Element("s", id=name)
        self.graph = SubElement(self.sentence, "graph")
        self.terminals = SubElement(self.graph, "terminals")
        self.phrases = SubElement(self.graph, "nonterminals")
        self.antecedents: dict[str, Element] = {}
        self.links: list[tuple[Element, str, str]] = []  # from, label, index

    def phrase(self, label: LabelParts, children: list[tuple[Element, str]]) -> tuple[Element, str]:
        """The node, and the label of the edge above it."""
        node = SubElement(
            self.phrases, "nt", id=f"{self.name}_n{len(self.phrases) + 500}", cat=label.category
        )
        for child, edge in children:
            SubElement(node, "edge", label=edge, idref=child.attrib["id"])
        if label.gap_index:
            self.links.append((node, _GAP, label.gap_index))
        if label.index and self.antecedents.setdefault(label.index, node) is not node:
            self.links.append((node, _SAME, label.index))
        return node, "-".join(label.function_tags) or _NO_LABEL

    def leaf(self, leaf: Leaf) -> tuple[Element, str]:
        node = SubElement(self.terminals, "t", id=f"{self.name}_{len(self.terminals) + 1}")
        if leaf.is_word:
            node.attrib.update(word=unescape_round_brackets(leaf.word), pos=leaf.tag or _NO_LABEL)
            return node, _NO_LABEL
        kind, index = _TRACE_INDEX.fullmatch(leaf.word).groups()  # type: ignore[union-attr]
        node.attrib.update(word=kind, pos="-NONE-")
        if index:
            self.links.append((node, kind, index))
        # The historical treebanks write (NP *T*-1) for a bracket and its empty element.
        is_bare = leaf.tag in ("", "-NONE-")
        return (node, _NO_LABEL) if is_bare else self.phrase(split_label(leaf.tag), [(node, _NO_LABEL)])

    def children(self, tree: Tree) -> list[tuple[Element, str]]:
        written = []
        for child in tree.children:
            if isinstance(child, Leaf):
                written += [] if child.is_metadata else [self.leaf(child)]
            elif child.label not in METADATA and (below := self.children(child)):
                written.append(self.phrase(split_label(child.label or "X"), below))
        return written

    def text(self, tree: Tree) -> str:
        root = tree if tree.is_wrapper else Tree("", (tree,))
        if not (children := self.children(root)):
            return ""
        self.graph.set("root", self.phrase(LabelParts(root.label or "VROOT"), children)[0].attrib["id"])
        for node, label, index in self.links:
            # A gapped constituent whose model has no index of its own points at the first with its number.
            if label == _GAP:
                self.antecedents.setdefault(index, node)
            target = self.antecedents.get(index)
            if target is not None and target is not node:
                SubElement(node, "secedge", label=label, idref=target.attrib["id"])
        indent(self.sentence)
        return tostring(self.sentence, "unicode") + "\n"


def write(sentences: Iterable[Exported]) -> Iterator[str]:
    yield _HEAD
    for count, sentence in enumerate(sentences, 1):
        text = _Writer(f"s{count}").text(sentence.tree)
        if forbidden := _NOT_XML.search(text):
            raise InputError(
                f"XML cannot hold the character {forbidden[0]!r} in sentence {sentence.number}", sentence.file
            )
        yield text
    yield "</body>\n</corpus>\n"
