"""Writing an adjudicated treebank: A's files as they are, but for the sentences on which B differed."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from parser_core.agreement.comparison import Disagreement
from parser_core.basics.errors import InputError, blaming
from parser_core.corpus.reading import treebank_files
from parser_core.corpus.sentence import Sentence
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.encoding import EncodingError

Verdict = tuple[Disagreement, list[Sentence]]


def save_adjudicated(first: Path, second: Path, verdicts: Sequence[Verdict], target: Path) -> None:
    """A file for files, a folder for folders."""
    for source in (first, second):
        if target.resolve().is_relative_to(source.resolve()) or (target.exists() and target.samefile(source)):
            raise InputError(
                "the result is a third version, so it cannot replace or lie inside A or B", target
            )
    by_file: dict[Path, list[Verdict]] = {file.relative_to(first): [] for file in treebank_files(first)}
    for verdict in verdicts:
        by_file.setdefault(Path(verdict[0].file), []).append(verdict)
    for name, own in by_file.items():
        document = (
            _adjudicated(first / name, own) if (first / name).exists() else _from_second(second / name, own)
        )
        if document is None:
            continue
        document.forget_gone()
        with closing(document), blaming(target / name):
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                document.save_as(target / name)
            except EncodingError:
                document.convert_to_utf8()
                document.save_as(target / name)


def _adjudicated(path: Path, verdicts: Sequence[Verdict]) -> StoredDocument | None:
    if not verdicts and not path.stat().st_size:
        return None
    document = StoredDocument.open(path)
    for disagreement, _ in verdicts:
        at, old = disagreement.number, disagreement.trees[0]
        if at + bool(old) > len(document) or (old and document[at].tree not in (old, None)):
            document.close()
            raise InputError("the file has changed since it was compared; compare it again", path)
    for disagreement, sentences in reversed(verdicts):
        at = disagreement.number
        document.replace(at, at + bool(disagreement.texts[0]), sentences)
    return document


def _from_second(path: Path, verdicts: Sequence[Verdict]) -> StoredDocument | None:
    """A file that only B has."""
    sentences = [sentence for _, own in verdicts for sentence in own]
    if not sentences:
        return None
    document = StoredDocument.open(path)
    document.replace(0, len(document), sentences)
    return document
