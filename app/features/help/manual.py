"""The manual: the project's own Markdown pages, shown without a browser or a network."""

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QImage,
    QKeySequence,
    QShortcut,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

import resources
from app.widgets.dialogs import Dialog
from app.widgets.parts import button, column, named, row
from app.widgets.theme import current_theme
from parser_core.basics.errors import InputError

_PICTURE_WIDTH = 720
_PATH = Qt.ItemDataRole.UserRole


def manual_folder(code: Path = resources.FOLDER.parent) -> Path:
    """Beside the code in a checkout or a bundle. A wheel installs it under the environment's share folder."""
    places = [code / "docs", *(above / "share" / "espalier" / "docs" for above in (code, *code.parents))]
    if found := next((place for place in places if (place / "index.md").is_file()), None):
        return found.resolve()
    raise InputError("The manual is missing from this installation.")


def read_pages(folder: Path) -> dict[Path, str]:
    """In the order of the manual's index."""
    index = folder / "index.md"
    listed = [folder / name for name in re.findall(r"\]\(([\w/-]+\.md)\)", index.read_text("utf-8"))]
    pages = dict.fromkeys(
        [index, *listed, *sorted(folder.rglob("*.md")), *sorted(folder.parent.glob("*.md"))]
    )
    return {page: page.read_text("utf-8") for page in pages}


def _title(page: Path, text: str) -> str:
    heading = re.search(r"^# (.+)", text, re.MULTILINE)
    return heading[1].replace("`", "") if heading else page.stem


def _anchor(heading: str) -> str:
    """As GitHub names them, so that the same links work in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        resource = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource.value or not resource:
            return resource
        # Qt shows a picture at its own size, and screenshots are wider than the page.
        picture, density = QImage.fromData(resource), self.devicePixelRatioF()
        width = round(min(picture.width(), _PICTURE_WIDTH) * density)
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(density)
        return picture

    def doSetSource(
        self, name: QUrl | str, kind: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource
    ) -> None:
        super().doSetSource(name, QTextDocument.ResourceType.MarkdownResource)
        self._dress()
        self.scrollToAnchor(QUrl(name).fragment())

    def _dress(self) -> None:
        """Qt's Markdown has no anchors, and sets headings, code and tables too tightly to read."""
        document, whole = self.document(), QTextCursor(self.document())
        whole.beginEditBlock()
        document.setDocumentMargin(22)
        block = document.begin()
        while block.isValid():
            self._dress_block(block)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderBrush(QColor(current_theme().border))
                look.setBorder(1)
                look.setBorderCollapse(True)
                look.setCellPadding(5)
                look.setBottomMargin(10)
                table.setFormat(look)
        whole.endEditBlock()

    def _dress_block(self, block: QTextBlock) -> None:
        cursor, look = QTextCursor(block), block.blockFormat()
        if look.headingLevel():
            look.setTopMargin(20)
            look.setBottomMargin(8)
            cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor)
            letter = cursor.charFormat()
            letter.setAnchor(True)
            letter.setAnchorNames([_anchor(block.text())])
            cursor.setCharFormat(letter)
        elif look.hasProperty(QTextFormat.Property.BlockCodeLanguage):
            look.setBackground(QColor(current_theme().bar))
            look.setNonBreakableLines(False)
        cursor.setBlockFormat(look)


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        folder = manual_folder()
        super().__init__(parent, "Espalier manual", 1060, 820, lasting=True)
        self._pages = read_pages(folder)
        self.search = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the manual")
        self.contents = named("Pages", QListWidget())
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.page = named("Page", _Page(openLinks=False))
        self.back = button("Back", self.page.backward)
        self.back.setEnabled(False)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        for path, text in self._pages.items():
            QListWidgetItem(_title(path, text), self.contents).setData(_PATH, str(path))
        for widget in (side := (self.search, self.contents, self.back)):
            widget.setFixedWidth(230)
        self.fill(row(column(*side), self.page, grows=self.page))
        self.contents.currentItemChanged.connect(self._turn_to)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._find_next)
        self.page.anchorClicked.connect(self.follow)
        self.page.sourceChanged.connect(self._mark_page)
        self.page.backwardAvailable.connect(self.back.setEnabled)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        self.contents.setCurrentRow(0)

    def follow(self, link: QUrl) -> None:
        target = self.page.source().resolved(link)
        if not target.isLocalFile():
            QDesktopServices.openUrl(target)
        elif Path(target.toLocalFile()) in self._pages:  # An installation has no source files to link to.
            self.page.setSource(target)

    def _turn_to(self, item: QListWidgetItem | None) -> None:
        if item and Path(item.data(_PATH)) != Path(self.page.source().toLocalFile()):
            self.page.setSource(QUrl.fromLocalFile(item.data(_PATH)))
            self.page.find(self.search.text())

    def _mark_page(self, source: QUrl) -> None:
        self.contents.setCurrentRow(list(self._pages).index(Path(source.toLocalFile())))

    def _narrow(self, words: str) -> None:
        found = [at for at, text in enumerate(self._pages.values()) if words.casefold() in text.casefold()]
        for at in range(self.contents.count()):
            self.contents.setRowHidden(at, at not in found)
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
        self.page.find(words)

    def _find_next(self) -> None:
        """Further down the page, or else on the next page that holds the words."""
        rows = [at for at in range(self.contents.count()) if not self.contents.isRowHidden(at)]
        if rows and not self.page.find(self.search.text()):
            self.contents.setCurrentRow(next((at for at in rows if at > self.contents.currentRow()), rows[0]))
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())
