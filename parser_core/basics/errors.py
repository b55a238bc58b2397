"""The one kind of error that is shown to users."""

import contextlib
from collections.abc import Iterator
from os import PathLike


class InputError(ValueError):
    """Bad input or a refused action. Its text is one line that names the place and the cause."""

    def __init__(self, cause: str, path: str | PathLike[str] | None = None, line: int | None = None) -> None:
        self.cause, self.path, self.line = cause, path, line
        place = ([] if path is None else [str(path)]) + ([] if line is None else [f"line {line}"])
        super().__init__(f"{', '.join(place)}: {cause}" if place else cause)


def message_of(error: InputError | OSError) -> str:
    """The system's errors too read as a place and a cause."""
    if isinstance(error, OSError):
        error = InputError(error.strerror or str(error), error.filename)
    return str(error)


@contextlib.contextmanager
def blaming(path: str | PathLike[str] | None, line: int | None = None) -> Iterator[None]:
    """Puts the file's name, and the line, into an error that has none. An OSError becomes such an error."""
    try:
        yield
    except InputError as error:
        InputError.__init__(error, error.cause, error.path or path, error.line or line)
        raise
    except OSError as error:
        raise InputError(error.strerror or str(error), path, line) from error
