"""The accepted trees of the project, or of what is open where there is no project. Unsaved edits count."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from app.processes.parser_client import State
from app.processes.survey import Survey
from app.session.session import Session
from parser_core.corpus.accepted import accepted_text
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.worker.learning import AcceptedInFile, ReadAccepted


class AcceptedTrees(QObject):
    """Open documents are followed edit by edit. The other files are read in the survey's process."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self.survey = session, Survey(self)
        self.place: Path | None = None  # the project's folder, or else what is open
        self.texts = Counter[str]()  # of their brackets, oldest first
        self.is_complete = True  # False until the files of a newly opened project have been read
        self._open: dict[StoredDocument, list[str | None]] = {}
        self._closed: dict[Path, AcceptedInFile] = {}
        self._scanned: object = None
        for signal in (session.document_changed, session.saved):
            signal.connect(self.look_again)
        session.sentences_replaced.connect(self._follow_edit)
        self.survey.failed.connect(self._fail)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            application.applicationStateChanged.connect(self._come_back)
        self.look_again()

    @classmethod
    def of(cls, session: Session) -> "AcceptedTrees":
        return session.findChild(cls) or cls(session)

    def where(self, text: str) -> str:
        for document, texts in self._open.items():
            if text in texts:
                return f"sentence {texts.index(text) + 1:,} of {document.name}"
        return next((file.name for file, found in self._closed.items() if text in found.texts), "")

    def look_again(self) -> None:
        session, project = self._session, self._session.project
        folder = project.path.parent if project and project.path.exists() else None
        files = session.corpus.files if session.corpus else []
        if has_moved := (place := folder or session.folder or session.path) != self.place:
            self.place, self._closed, self.is_complete = place, {}, False
        released = [document for document in self._open if document not in session.open_documents()]
        self._open = {each: self._open.get(each) or self._scan(each) for each in session.open_documents()}
        if folder or files:
            self.is_complete &= not released
            stamps = {file: found.stamp for file, found in self._closed.items()}
            request = ReadAccepted(files, folder, stamps, session.settings.encoding_of(session.folder))
            self.survey.run(request, self._take_files)
            if has_moved:
                self._count()
        else:
            self.survey.stop()
            self._take_files({})

    def _come_back(self, state: Qt.ApplicationState) -> None:
        """A git pull may have happened meanwhile."""
        is_closed = self._session.client.state is State.STOPPED
        if state == Qt.ApplicationState.ApplicationActive and not (is_closed or self.survey.is_busy):
            self.look_again()

    @staticmethod
    def _scan(document: StoredDocument) -> list[str | None]:
        return [accepted_text(document, at) for at in range(len(document))]

    def _take_files(self, found: dict[Path, AcceptedInFile | None]) -> None:
        for new in found.values():
            if new and new.problem:
                self._session.tell(f"Not learnt from: {new.problem}", warning=True)
        self._closed = {file: new or self._closed[file] for file, new in found.items()}
        self.is_complete = True
        self._count()

    def _count(self) -> None:
        opened = {document.path.resolve() for document in self._open if document.path}
        counts = Counter(
            text for file, each in self._closed.items() if file not in opened for text in each.texts
        )
        counts.update(text for texts in self._open.values() for text in texts if text)
        self.texts = Counter({text: counts[text] for text in (*self.texts, *counts) if text in counts})
        self.changed.emit()

    def _fail(self, cause: str) -> None:
        self._session.tell(f"The project's other files could not be read: {cause}", warning=True)
        self._take_files(dict.fromkeys(self._closed))

    def _follow_edit(self, file: int, start: int, gone: int, came: int) -> None:
        document = self._session.open_file(file)
        if (texts := self._open.get(document)) is None:
            self.look_again()
            return
        step = (self._session.history.position, self._session.history.last_done)
        if gone == came and len(texts) == len(document):
            places = range(start, min(start + came, len(texts)))
            old, new = texts[start : places.stop], [accepted_text(document, at) for at in places]
            texts[start : places.stop] = new
        elif (document, step) != self._scanned:  # A step's changes are announced when all have been made.
            self._scanned, old, new = (document, step), texts, self._scan(document)
            self._open[document] = new
        else:
            return
        if Counter(filter(None, old)) != Counter(filter(None, new)):
            self.texts.update(filter(None, new))
            self.texts -= Counter(filter(None, old))
            self.changed.emit()
