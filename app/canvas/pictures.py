"""One tree as a picture: SVG, PDF, PNG, or LaTeX for the forest package."""

import math
import re
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from app.canvas.ink import measure
from app.canvas.layout import Room, SceneLayout
from app.canvas.look import Look
from app.canvas.scene import Options, Rect
from app.canvas.tree_painter import TreePainter
from app.canvas.views import lay_out
from app.widgets.direction import is_right_to_left
from app.widgets.theme import LIGHT
from parser_core.basics.errors import InputError
from parser_core.basics.saving import write_atomically
from parser_core.trees.tree import Leaf, Tree, is_note

FORMATS = {".svg": "SVG drawing", ".pdf": "PDF", ".png": "PNG image", ".tex": "LaTeX forest"}
_MARGIN = 12
_ROOM = Room(1100)
_LONGEST_SIDE = 30000  # Qt cannot paint an image much larger
_MOST_PIXELS = 40e6
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def export_picture(tree: Tree, path: Path, options: Options | None = None) -> None:
    """The file's ending chooses the format."""
    ending = path.suffix.lower()
    if ending not in FORMATS:
        raise InputError(f"a picture's name must end in one of {', '.join(FORMATS)}", path)
    if ending == ".tex":
        write_atomically(path, to_forest(tree).encode())
        return
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    layout = lay_out(_printable(tree), replace(options or Options(), longest_text=None), measure, _ROOM)
    {".svg": _write_svg, ".pdf": _write_pdf, ".png": _write_png}[ending](layout, buffer)
    write_atomically(path, bytes(buffer.data().data()))


def to_forest(tree: Tree) -> str:
    def text(raw: str) -> str:
        # Braces keep commas, equals signs and square brackets from forest's own parser.
        return "{" + raw.translate(_LATEX) + "}"

    def lines(node: Tree | Leaf, indent: str) -> list[str]:
        if isinstance(node, Leaf):
            word = f"[{text(node.word)}, tier=word]"
            return [indent + (f"[{text(node.tag)} {word}]" if node.tag else word)]
        inner = [line for child in _linguistic(node) for line in lines(child, indent + "  ")]
        return [f"{indent}[{text(node.label)}", *inner, indent + "]"]

    root: Tree | Leaf = _printable(tree)
    while isinstance(root, Tree) and root.is_wrapper and len(_linguistic(root)) == 1:
        root = _linguistic(root)[0]
    turned = ["for tree={reversed=true}"] * is_right_to_left(tree.words)
    return "\n".join(
        [r"% Needs \usepackage{forest}", r"\begin{forest}", *turned, *lines(root, ""), r"\end{forest}", ""]
    )


def _linguistic(tree: Tree) -> list[Tree | Leaf]:
    return [
        child for child in tree.children if not is_note(child.tag if isinstance(child, Leaf) else child.label)
    ]


def _printable(tree: Tree) -> Tree:
    """Control characters are not allowed in SVG or LaTeX, even escaped."""

    def clean(text: str) -> str:
        return _CONTROL.sub("\ufffd", text)

    return Tree(
        clean(tree.label),
        tuple(
            _printable(child) if isinstance(child, Tree) else Leaf(clean(child.tag), clean(child.text))
            for child in tree.children
        ),
    )


def _size(layout: SceneLayout) -> QSize:
    height = layout.bottom - layout.top
    return QSize(math.ceil(layout.width) + 2 * _MARGIN, math.ceil(height) + 2 * _MARGIN)


def _paint(layout: SceneLayout, device: QPaintDevice, scale: float = 1) -> None:
    with QPainter(device) as painter:
        painter.scale(scale, scale)
        painter.translate(_MARGIN + layout.width * layout.is_right_to_left, _MARGIN - layout.top)
        painter.scale(-1 if layout.is_right_to_left else 1, 1)
        TreePainter(painter, layout, Look(), LIGHT, Rect(0, layout.top, layout.width, layout.bottom)).paint()


def _write_svg(layout: SceneLayout, buffer: QBuffer) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setTitle("Constituency tree")
    generator.setDescription("Drawn by Espalier")
    generator.setSize(_size(layout))
    generator.setViewBox(QRectF(0, 0, _size(layout).width(), _size(layout).height()))
    _paint(layout, generator)


def _write_pdf(layout: SceneLayout, buffer: QBuffer) -> None:
    size = QSizeF(_size(layout))
    scale = min(1, 14400 / max(size.width(), size.height()))  # the largest page that readers open
    writer = QPdfWriter(buffer)
    writer.setResolution(72)
    writer.setPageSize(
        QPageSize(size * scale, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    _paint(layout, writer, scale)


def _write_png(layout: SceneLayout, buffer: QBuffer) -> None:
    size = _size(layout)
    scale = min(
        2,
        _LONGEST_SIDE / max(size.width(), size.height()),
        math.sqrt(_MOST_PIXELS / (size.width() * size.height())),
    )
    image = QImage(size * scale, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.canvas))
    _paint(layout, image, scale)
    QImageWriter(buffer, b"png").write(image)
