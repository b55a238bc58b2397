"""Opens the window. The parser takes longest to start, so its process is started before anything is built."""

import gc
import signal
import sys
from typing import TYPE_CHECKING

from app.qt_check import window_problem
from parser_core.basics.files import reachable

if TYPE_CHECKING:  # Qt is not loaded until it is known to work.
    from app.main_window import MainWindow
    from app.processes.parser_client import ParserClient
    from app.session.settings import Settings


def _refuse(cause: str) -> int:
    print(f"espalier: {cause}", file=sys.stderr)
    return 2


def settle_memory() -> None:
    """The modules and widgets last, and searching them for garbage would show as a pause after a key press."""
    gc.freeze()
    gc.enable()


def build_window(client: "ParserClient", settings: "Settings") -> "MainWindow":
    from app.features.installed import FEATURES, all_actions
    from app.main_window import MainWindow
    from app.session.session import Session

    window = MainWindow(Session(client, settings), all_actions())
    for feature in FEATURES:
        feature.install(window.editor)
    window.start()
    return window


def open_window(paths: list[str]) -> int:
    if missing := next((path for path in paths if not reachable(path).exists()), None):
        return _refuse(f"{missing}: there is no such file, folder or command (see espalier --help)")
    if problem := window_problem():
        return _refuse(problem)
    gc.disable()  # until `settle_memory`
    try:
        from PySide6.QtCore import QEvent
        from PySide6.QtGui import QFileOpenEvent
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        return _refuse(f"Qt cannot be loaded: {error}")

    from app.features.help.errors import ErrorReports
    from app.features.help.logs import start_logging
    from app.processes.parser_client import ParserClient
    from app.session.settings import Settings

    class Application(QApplication):
        def event(self, event: QEvent) -> bool:
            if isinstance(event, QFileOpenEvent):  # how macOS passes a double-clicked file
                requests.add(event.file())
            return super().event(event)

    start_logging()
    # macOS also passes the command line's files as events, which Qt drops only if it has been told of them.
    application = Application([*sys.argv[:1], *(paths if sys.platform == "darwin" else ())])
    error_reports = ErrorReports()
    application.setApplicationName("Espalier")
    application.setDesktopFileName("espalier")
    settings, client = Settings(), ParserClient()
    client.load(settings.get("model", "") or None)

    from app.commands.file_requests import FileRequests
    from app.widgets.dialogs import fill_a_small_screen

    window = build_window(client, settings)
    requests = FileRequests(window.editor, paths)
    error_reports.editor = window.editor
    settle_memory()
    if not settings.get("geometry", ""):
        fill_a_small_screen(window)
    window.show()
    application.processEvents()  # the first paint does not wait for a large file
    requests.start()
    # Qt's loop would swallow Ctrl+C. Unsaved edits are already in the recovery journal.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application.exec()
