"""A document: the sentences of one file or one pasted text, edited in memory and saved without loss."""

from __future__ import annotations

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import real_path
from parser_core.basics.limits import MAX_FILE_BYTES
from parser_core.basics.saving import SaveError, unused_path, write_atomically
from parser_core.corpus import rows as row_form
from parser_core.corpus.exporting import export_rows, exported_rows
from parser_core.corpus.original import OriginalText, original_of
from parser_core.corpus.reading import PathName
from parser_core.corpus.rows import Row
from parser_core.corpus.sentence import Origin, Progress, Sentence, Status
from parser_core.corpus.slots import SlotChooser
from parser_core.corpus.sources import named_encoding_for, read_bytes, source_as_first_released, source_of
from parser_core.corpus.state.file import read_state_bytes, state_path
from parser_core.corpus.state.ledger import Ledger
from parser_core.corpus.state.record import Annotation
from parser_core.corpus.storage.locking import Lock, document_lock
from parser_core.corpus.storage.on_disk import Known, OnDisk, digest_of, stamp
from parser_core.corpus.storage.recovery import Journal, Record, Recoverable
from parser_core.formats.encoding import Encoding, EncodingError
from parser_core.formats.kinds import Kind
from parser_core.formats.names import BRACKETS, format_for, require_bracket_name, written
from parser_core.trees.tree import Tree

_PREVIEW_LENGTH = 300
_UNTITLED = Path("Untitled")


def _same_file(first: Path, second: Path | None) -> bool:
    try:
        return second is not None and first.samefile(second)
    except OSError:
        return second is not None and real_path(first) == real_path(second)


class Document:
    """Use `open`, `from_text` or `recover`. Trees are built only when they are asked for."""

    def __init__(
        self,
        data: bytes,
        source: Path | None,
        tokenized: bool,
        state: bytes | None = None,
        encoding: str | None = None,
        first_rules: bool = False,
    ) -> None:
        read = (
            source_as_first_released(data, source)
            if first_rules
            else source_of(data, source, encoding, tokenized)
        )
        self._original = original_of(read, tokenized, first_rules)
        self.kind = read.kind
        self._encoding = self._original.encoding
        self._sentence = lru_cache(maxsize=512)(partial(row_form.to_sentence, original=self._original))
        self._rows = row_form.original_rows(self._original)
        self._slots = SlotChooser(self._original)
        self.source_path = source and source.absolute()
        self.path = self.source_path if self.kind is Kind.BRACKETS else None
        self.ledger = Ledger(self._original)
        self.has_unsaved_predictions = False
        # Bracket text that is being typed and is no tree yet, by the text that it began as.
        self.typing: dict[str, str] = {}
        self.typed_at: dict[str, int] = {}  # the sentence that each was typed in
        self._recorded_typing: dict[str, str] = {}
        self._typed_comment: tuple[int, str | None] = (0, None)
        self._draft = self._closed = False
        self._lock: Lock | None = None
        self._wants_lock = False
        self._compared: tuple[object, bool] = (None, False)  # the files' stamp, and whether they had changed

        digest = digest_of(data)
        if state is None:
            state = read_state_bytes(self.path, digest) if self.path else b""
        self._known = Known([digest], [digest_of(state)])
        if self.path and state:
            annotations, self._draft = self.ledger.read(state, state_path(self.path))
            for slot, annotation in annotations.items():
                self._rows[slot] = Row(slot, None, self._rows[slot].damaged, annotation)
        self.notices = list(self.ledger.notices)  # A save ends all but the one about damage.
        if self.kind not in (Kind.BRACKETS, Kind.TEXT):
            self.notices.append(
                f"This is {self.kind.value}. Saving writes a bracket file, and leaves this one alone."
            )
        self._damage_notice = ""
        if self._original.damaged:
            self._note_damage()
        self._mark_saved()
        header = {
            "path": self.source_path and str(self.source_path),
            "tokenized": tokenized,
            "encoding": encoding,
            "count": len(self),
        }
        self._journal = Journal(header, {"original": data, "state": state})

    @classmethod
    def open(cls, path: PathName, tokenized: bool = False, encoding: str | None = None) -> Document:
        """A treebank, raw text or, if `tokenized`, text with one sentence a line."""
        data = read_bytes(Path(path))
        return cls(data, Path(path), tokenized, encoding=named_encoding_for(data, Path(path), encoding))

    @classmethod
    def from_text(cls, text: str, tokenized: bool = False) -> Document:
        data = text.replace("\0", " ").encode(errors="replace")
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"the text is longer than the limit of {MAX_FILE_BYTES >> 20} MB")
        return cls(data, None, tokenized)

    @classmethod
    def recover(cls, item: Recoverable) -> Document:
        """The document as it was when its process ended, not yet saved."""
        journal, records = Journal.resume(item.folder)
        try:
            header = records[0]
            data, state = ((item.folder / name).read_bytes() for name in ("original", "state"))
            path, first_rules = header["path"] and Path(header["path"]), header["version"] == 1
            document = cls(data, path, header["tokenized"], state, header.get("encoding"), first_rules)
            if len(document) != header["count"]:
                raise ValueError
            for record in records[1:]:
                document._replay(record)
            for at, row in enumerate(document._rows) if first_rules else ():
                annotation = row.annotation.from_version_1(partial(document.__getitem__, at))
                document._rows[at] = row._replace(annotation=annotation)
        except (OSError, ValueError, LookupError, TypeError) as error:
            journal.close(keep=True)
            raise InputError(
                "the recovery files cannot be read, and are left as they are", item.folder
            ) from error
        document._journal = journal
        at, comment = document._typed_comment
        if comment is not None and at < len(document):
            document.replace(at, at + 1, [dataclasses.replace(document[at], comment=comment.strip())])
            document.record_comment(at, None)
        if document.changed_on_disk():
            document.notices.append("Another program has changed the file since these edits were made.")
        return document

    def _note_damage(self) -> None:
        self.notices = [notice for notice in self.notices if notice != self._damage_notice]
        if damaged := [at for at, row in enumerate(self._rows) if row.damaged]:
            place = f", from line {line}" if (line := self.line(damaged[0])) else ""
            # Any other fault refuses an imported file.
            trouble = "Damaged" if self.kind is Kind.BRACKETS else "Discontinuous"
            self._damage_notice = f"{trouble} trees: {len(damaged)}{place}. Saving keeps them as they are."
            self.notices.append(self._damage_notice)

    # Reading

    @property
    def name(self) -> str:
        return (self.path or self.source_path or _UNTITLED).name

    @property
    def encoding(self) -> Encoding:
        return self._encoding

    @property
    def suggested_path(self) -> Path:
        return self.path or unused_path((self.source_path or _UNTITLED).with_suffix(".mrg"))

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Sentence:
        return self._sentence(self._rows[index])

    def __iter__(self) -> Iterator[Sentence]:
        return (row_form.to_sentence(row, self._original) for row in list(self._rows))

    def preview(self, index: int) -> str:
        sentence = self[index]
        words = sentence.words or self.bracket_text(index)[: 4 * _PREVIEW_LENGTH].split()
        return " ".join(words)[:_PREVIEW_LENGTH]

    def bracket_text(self, index: int) -> str:
        return row_form.text_of(self._rows[index], self._original).replace("\r\n", "\n").replace("\r", "\n")

    def status(self, index: int) -> Status:
        return self._rows[index].annotation.status

    def comment(self, index: int) -> str:
        return self._rows[index].annotation.comment

    def annotation(self, index: int) -> Annotation:
        """A sentence's state, without building its tree."""
        return self._rows[index].annotation

    def is_damaged(self, index: int) -> bool:
        return self._rows[index].damaged

    def needs_parse(self, index: int) -> bool:
        return row_form.needs_parse(self._rows[index], self._original)

    def is_loaded_work(self, index: int) -> bool:
        """Whether the tree is somebody's work, which a fix should disturb as little as it can."""
        origin = self._rows[index].annotation.origin
        is_work = origin is Origin.REVIEWED or (origin is Origin.LOADED and not self._draft)
        return is_work and not self.needs_parse(index)

    def is_unreviewed_prediction(self, index: int) -> bool:
        annotation = self._rows[index].annotation
        return annotation.origin is Origin.PREDICTED and annotation.status is not Status.ACCEPTED

    def words_in_scheme(self, index: int, scheme: str) -> Sequence[str]:
        """A sentence of raw text as the scheme cuts it, unless the annotator has changed or fixed its words."""
        slot, sentence, original = self._rows[index].slot, self[index], self._original
        if isinstance(original, OriginalText) and slot is not None and not sentence.fixes:
            cuts = original.cuts(slot)
            if any([word for word, _, _ in cut] == list(sentence.words) for cut in cuts.values()):
                return [word for word, _, _ in cuts[scheme]]
        return sentence.words

    def with_own_wrapper(self, tree: Tree) -> Tree:
        return self._original.with_own_wrapper(tree)

    def line(self, index: int) -> int | None:
        """Where the sentence starts in the file as it was opened; None for a sentence added since."""
        slot = self._rows[index].slot
        return None if slot is None else self._original.line(slot)

    def progress(self) -> Progress:
        counts = Counter([row.annotation.status for row in self._rows])
        return Progress(*(counts[status] for status in Status))

    def annotators(self) -> Counter[str]:
        """Accepted sentences by the name of whoever accepted them, where there is one."""
        return Counter([row.annotation.annotator for row in self._rows if row.annotation.annotator])

    # Changing

    @property
    def is_modified(self) -> bool:
        """Whether the user has changed anything since the last save. Predictions do not count."""
        return self._saved_settings != (self._draft, self._encoding) or self._saved_rows != self._rows

    @property
    def recovery_problem(self) -> str:
        return self._journal.problem

    @property
    def draft(self) -> bool:
        return self._draft

    @draft.setter
    def draft(self, draft: bool) -> None:
        self._change({"draft": draft, "by_user": True})

    def convert_to_utf8(self) -> None:
        """From the next save on."""
        self._change({"utf8": True, "by_user": True})

    def record_typing(self) -> None:
        """Put `typing` in the journal. It is never saved, but a crash must not lose it."""
        if self.typing != self._recorded_typing:
            self._change(
                {"typing": dict(self.typing), "at": [self.typed_at.get(base, 0) for base in self.typing]}
            )

    def record_comment(self, index: int, text: str | None) -> None:
        """A comment as it is being typed, which recovery gives to its sentence. None: the typing has ended."""
        if text != self._typed_comment[1]:
            self._change({"comment": text, "at": index})

    def replace(self, start: int, stop: int, sentences: Sequence[Sentence], by_user: bool = True) -> None:
        """Put sentences in the place of those from `start` to `stop`: an edit, split, merge or undo."""
        if not 0 <= start <= stop <= len(self):
            raise IndexError(f"no sentences from {start} to {stop}")
        old, new = self._rows[start:stop], []
        one_for_one = len(sentences) == len(old)
        slots = self._slots.choose(self._rows, start, stop, sentences)
        for at, (sentence, slot) in enumerate(zip(sentences, slots, strict=True)):
            if one_for_one and sentence.tree is not None and self.needs_parse(start + at):
                sentence = dataclasses.replace(sentence, tree=self._original.with_own_wrapper(sentence.tree))
            if not by_user and sentence.status is Status.ACCEPTED:  # Nobody has seen this tree yet.
                sentence = dataclasses.replace(sentence, status=Status.UNTOUCHED)
            if one_for_one and sentence.tree is not None and sentence.tree == self[start + at].tree:
                new.append(old[at]._replace(annotation=Annotation.of(sentence)))
            else:
                new.append(row_form.to_row(sentence, slot, self._original))
        self._slots.remember(start, old, new)
        if new != old:
            self._splice(start, stop, new, by_user)
            rows = [row_form.row_to_json(row) for row in new]
            self._record({"start": start, "stop": stop, "rows": rows, "by_user": by_user})

    def _splice(self, start: int, stop: int, rows: list[Row], by_user: bool) -> None:
        if not by_user:
            self.has_unsaved_predictions = True
            for at, (old, new) in enumerate(zip(self._rows[start:stop], rows, strict=False), start):
                # Splits and merges since the last save have moved the row, but not far.
                with contextlib.suppress(ValueError):
                    self._saved_rows[self._saved_rows.index(old, max(at - 500, 0), at + 500)] = new
        about_damage = any(row.damaged for row in (*self._rows[start:stop], *rows))
        self._rows[start:stop] = rows
        if about_damage:
            self._note_damage()

    def _replay(self, record: Record) -> None:
        if "rows" in record:
            rows = [row_form.row_from_json(row, self._original) for row in record["rows"]]
            self._splice(record["start"], record["stop"], rows, record["by_user"])
        elif "typing" in record:
            self.typing, self._recorded_typing = dict(record["typing"]), dict(record["typing"])
            self.typed_at = dict(zip(self.typing, record["at"], strict=True))
        elif "comment" in record:
            self._typed_comment = (record["at"], record["comment"])
        elif "draft" in record:
            self._draft = record["draft"]
        elif "utf8" in record:
            self._encoding = Encoding()
        elif record.get("saved"):
            self.path, self._known = Path(record["path"]), Known([record["treebank"]], [record["state"]])
            self.ledger.is_damaged, self._compared = False, (None, False)
            self.notices = [notice for notice in self.notices if notice == self._damage_notice]
            self._mark_saved()
        else:
            self._known.treebanks.append(record["treebank"])
            self._known.states.append(record["state"])

    def _record(self, record: Record) -> None:
        if not self._closed:
            undone = record.get("by_user") and not self.is_modified
            self._journal.append(record | {"unmodified": True} if undone else record)

    def _change(self, record: Record) -> None:
        self._replay(record)
        self._record(record)

    # Saving

    def _mark_saved(self) -> None:
        self._saved_rows = list(self._rows)
        self._saved_settings = (self._draft, self._encoding)
        self.has_unsaved_predictions = False

    def changed_on_disk(self) -> bool:
        """Whether another program has changed the file. It is read only if its time or size is new."""
        if self.path is not None and (now := stamp(self.path)) != self._compared[0]:
            try:
                self._compared = (now, OnDisk(self.path).is_foreign(self._known))
            except InputError:
                return True
        return self._compared[1]

    def save(self, overwrite: bool = False) -> Path | None:
        """Raises FileChangedError if another program has changed the file, unless told to `overwrite`.

        The other version is then copied first, and the copy's path is returned.
        """
        if self.path is None:
            raise SaveError("this text has no bracket file yet: choose a name to save it under")
        on_disk, backup = OnDisk(self.path), None
        if not overwrite:
            on_disk.refuse_if_foreign(self._known)
        elif on_disk.is_foreign(self._known):
            self.ledger.is_damaged = on_disk.state_is_damaged()
            backup = on_disk.back_up()
        self._write(on_disk, self.ledger.is_damaged)
        return backup

    def save_as(self, path: PathName) -> None:
        path = Path(path).absolute()
        if _same_file(path, self.path):
            self.save()
            return
        self._protect_text(path)
        require_bracket_name(path)
        on_disk = OnDisk(path)
        self._write(on_disk, on_disk.state_is_damaged())
        if self._wants_lock:
            self.lock()

    def _protect_text(self, path: Path) -> None:
        if self.kind is not Kind.BRACKETS and _same_file(path, self.source_path):
            raise SaveError("this is the file that the trees were made from: choose another name", path)

    def to_bytes(self, path: Path | None = None) -> bytes:
        """The bracket file as a save would write it. An error names `path`, or else the document's own."""
        try:
            return row_form.render(self._rows, self._original, self._encoding)
        except EncodingError as error:
            raise EncodingError(error.cause, path or self.path) from None

    def _write(self, on_disk: OnDisk, state_is_damaged: bool) -> None:
        data = self.to_bytes(on_disk.path)
        if len(data) > MAX_FILE_BYTES:
            raise SaveError(
                f"cannot save: the file would pass the limit of {MAX_FILE_BYTES >> 20} MB", on_disk.path
            )
        digest = digest_of(data)
        state = self.ledger.write(self._rows, self._draft, always=bool(on_disk.state))
        versions = {"treebank": digest, "state": digest_of(state)}
        if state_is_damaged and on_disk.state:
            on_disk.set_state_aside()
        self._change(versions)  # So that recovery knows the new files for ours, should the save be cut short.
        on_disk.write(data, digest, state)
        self._change({"saved": True, "path": str(on_disk.path), **versions})

    def export(
        self,
        path: PathName,
        style: str = "keep",
        strip: bool = False,
        accepted_only: bool = False,
        format: str | None = None,
    ) -> int:
        """Write the trees with no state, in the format that is chosen or that the name says. Returns how many."""
        path = Path(path)
        format = format_for(path, format)
        self._protect_text(path)
        if _same_file(path, self.path):
            raise SaveError("this is the document's own file: export under another name", path)
        rows, chosen = self._rows, None
        if accepted_only:
            accepted = (at for at in range(len(self)) if self.status(at) is Status.ACCEPTED)
            chosen = {at: rows[at] for at in accepted if not self.is_damaged(at) and not self.needs_parse(at)}
            if not chosen:
                raise InputError("no sentence has been accepted yet", self.path)
        if format == BRACKETS:
            rows = list(chosen.values()) if chosen else rows
            data, count = export_rows(rows, self._original, self._encoding, style, strip, not accepted_only)
        else:
            name = (self.source_path or _UNTITLED).name
            sentences = list(exported_rows(rows, self._original, name, strip, chosen))
            data, count = b"".join(written(sentences, format)), len(sentences)
        write_atomically(path, data)
        return count

    def lock(self) -> bool:
        """Claim the file for this window. False if another window has claimed it."""
        self._unlock()
        self._wants_lock = True
        path = self.path or self.source_path
        self._lock = document_lock(path) if path else None
        return self._lock is None or self._lock.acquire()

    def _unlock(self) -> None:
        if self._lock is not None:
            self._lock.release()
        self._lock = None

    def close(self, keep_recovery: bool = False) -> None:
        """Give up the lock and, unless told to keep it, the journal of unsaved edits."""
        self._closed = True
        self._unlock()
        self._journal.close(keep_recovery)
