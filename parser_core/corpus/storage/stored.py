"""A document with its file: opened, journalled as it changes, and saved without loss."""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Collection, Sequence
from pathlib import Path

from parser_core.basics.errors import InputError
from parser_core.basics.files import is_same_file, state_path
from parser_core.basics.limits import MAX_FILE_BYTES
from parser_core.basics.saving import SaveError, unused_path, write_atomically
from parser_core.corpus import entries as packing
from parser_core.corpus.comments import Comment, with_comment
from parser_core.corpus.document import Document
from parser_core.corpus.entries import Entry
from parser_core.corpus.exporting import export_entries, exported_entries
from parser_core.corpus.original import OriginalText, OriginalTrees, original_of
from parser_core.corpus.reading import PathName
from parser_core.corpus.sources import named_encoding_for, read_bytes, source_in, source_of
from parser_core.corpus.state.record import Gone
from parser_core.corpus.storage.ledger import Keys, Ledger
from parser_core.corpus.storage.locking import Lock, document_lock
from parser_core.corpus.storage.on_disk import Known, OnDisk, digest_of, read_state_bytes, stamp
from parser_core.corpus.storage.recovery import Journal, Record, Recoverable
from parser_core.formats.encoding import Encoding, EncodingError
from parser_core.formats.table import BRACKETS, TEXT, format_for, require_bracket_name, written
from parser_core.upgrades.journal import upgraded

_UNTITLED = Path("Untitled")


def _as_journalled(header: Record, data: bytes) -> OriginalTrees:
    """Cut into the sentences that the journal counts."""
    from parser_core.upgrades.readings import as_released  # Slow to import.

    path, tokenized = header["path"] and Path(header["path"]), header["tokenized"]
    former = as_released(
        header, data, lambda encoding, kind: source_in(data, path, encoding, tokenized, kind)
    )
    if former is None:
        return original_of(source_of(data, path, header["encoding"], tokenized), tokenized, header["cutting"])
    source, cut, scan = former
    return OriginalText(source, tokenized, cut) if source.format is TEXT else OriginalTrees(source, scan)


class StoredDocument(Document):
    """Use `open`, `from_text` or `recover`."""

    def __init__(
        self, original: OriginalTrees, data: bytes, tokenized: bool, state: bytes | None = None
    ) -> None:
        super().__init__(original)
        source = original.source
        self.format, self.read_as, self._encoding = source.format, source.encoding, original.encoding
        self.source_path = source.path and source.path.absolute()
        self.path = self.source_path if self.format is BRACKETS else None
        self._ledger = Ledger(self._original)
        self.has_unsaved_predictions = False
        # Bracket text that is being typed and is no tree yet, by the text that it began as.
        self.typing: dict[str, str] = {}
        self.typed_at: dict[str, int] = {}  # the sentence that each was typed in
        self._recorded_typing: dict[str, str] = {}
        self._typed_comment: tuple[int, Comment | None] = (0, None)
        self._closed = False
        self._lock: Lock | None = None
        self._wants_lock = False
        self._compared: tuple[object, bool] = (None, False)  # the files' stamp, and whether they had changed

        digest = digest_of(data)
        if state is None:
            state = read_state_bytes(self.path, digest) if self.path else b""
        self._known = Known([digest], [digest_of(state)])
        if self.path and state:
            states, self._draft = self._ledger.read(state, state_path(self.path))
            for slot, own in states.items():
                self._entries[slot] = Entry(slot, None, self._entries[slot].damaged, own)
        self.notices = list(self._ledger.notices)  # A save ends all but the one about damage.
        if self.format not in (BRACKETS, TEXT):
            self.notices.append(
                f"This is {self.format.title}. Saving writes a bracket file, and leaves this one alone."
            )
        self._damage_notice = ""
        if self._original.damaged:
            self._note_damage()
        self._mark_saved()
        header = {
            "path": self.source_path and str(self.source_path),
            "tokenized": tokenized,
            "encoding": self.read_as.name if self.read_as.is_sure else None,
            "cutting": original.language,
            "count": len(self),
        }
        self._journal = Journal(header, {"original": data, "state": state})

    @classmethod
    def open(cls, path: PathName, tokenized: bool = False, encoding: str | None = None) -> StoredDocument:
        """A treebank, raw text or, if `tokenized`, text with one sentence a line."""
        data = read_bytes(Path(path))
        source = source_of(data, Path(path), named_encoding_for(data, Path(path), encoding), tokenized)
        return cls(original_of(source, tokenized), data, tokenized)

    @classmethod
    def from_text(cls, text: str, tokenized: bool = False) -> StoredDocument:
        data = text.replace("\0", " ").encode(errors="replace")
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"the text is longer than the limit of {MAX_FILE_BYTES >> 20} MB")
        return cls(original_of(source_of(data, None, "utf-8", tokenized), tokenized), data, tokenized)

    @classmethod
    def recover(cls, item: Recoverable) -> StoredDocument:
        """The document as it was when its process ended, not yet saved."""
        journal, records = Journal.resume(item.folder)
        try:
            header = records[0]
            data, state = ((item.folder / name).read_bytes() for name in ("original", "state"))
            document = cls(_as_journalled(header, data), data, header["tokenized"], state)
            if len(document) != header["count"]:
                raise ValueError
            for record in upgraded(records, document._original.text)[1:]:
                document._replay(record)
        except (OSError, ValueError, LookupError, TypeError) as error:
            journal.close(keep=True)
            cause = "the recovery files cannot be read, and are left as they are"
            raise InputError(cause, item.folder) from error
        document._journal = journal
        at, comment = document._typed_comment
        if comment is not None and at < len(document):
            comments = with_comment(document[at].comments, comment)
            document.replace(at, at + 1, [dataclasses.replace(document[at], comments=comments)])
            document.record_comment(at, None)
        if document.changed_on_disk():
            document.notices.append("Another program has changed the file since these edits were made.")
        return document

    def _note_damage(self) -> None:
        self.notices = [notice for notice in self.notices if notice != self._damage_notice]
        if damaged := [at for at, entry in enumerate(self._entries) if entry.damaged]:
            place = f", from line {line}" if (line := self.line(damaged[0])) else ""
            # Any other fault refuses an imported file.
            trouble = "Damaged" if self.format is BRACKETS else "Discontinuous"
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

    def gone(self) -> list[Gone]:
        """The state of sentences that are no longer in the file, or that are in a merge conflict."""
        return self._ledger.gone(self._entries)

    def records_waiting(self, index: int, sentences: Sequence[Keys]) -> list[list[Gone]]:
        """For each of the sentences in the merge conflict at `index`, what the state file says of it."""
        return self._ledger.records_of(sentences, self._entries[index].slot or 0)

    def offsets(self) -> list[str]:
        """Of each sentence's words, in the text that they came from."""
        return self._ledger.offsets(self._entries)

    # Changing

    @property
    def is_modified(self) -> bool:
        """Whether the user has changed anything since the last save. Predictions do not count."""
        return self._saved_settings != self._settings() or self._saved_entries != self._entries

    @property
    def recovery_problem(self) -> str:
        return self._journal.problem

    def set_draft(self, draft: bool) -> None:
        self._change({"draft": draft, "by_user": True})

    def convert_to_utf8(self, reads_rightly: bool = False) -> None:
        """From the next save on. An encoding in doubt needs the user's word that it `reads_rightly`."""
        if not reads_rightly:
            self._encoding.require_sure()
        self._change({"utf8": True, "by_user": True})

    def record_typing(self) -> None:
        """Put `typing` in the journal. It is never saved, but a crash must not lose it."""
        if self.typing != self._recorded_typing:
            places = [self.typed_at.get(base, 0) for base in self.typing]
            self._change({"typing": dict(self.typing), "at": places})

    def record_comment(self, index: int, comment: Comment | None) -> None:
        """A comment as it is being typed, which recovery gives to its sentence. None: the typing has ended."""
        if comment != self._typed_comment[1]:
            self._change({"comment": comment and comment.to_json(), "at": index})

    def discard_comments(self, ids: Collection[str]) -> None:
        """Of sentences that are gone. A sentence that is left with none is forgotten altogether."""
        self._change({"discard": sorted(ids), "by_user": True})

    def forget_gone(self) -> None:
        """For a copy, which has no use for the state of sentences that are not in it."""
        if not self._original.damaged:
            self._ledger.forget_gone()

    def _splice(self, start: int, stop: int, entries: list[Entry], by_user: bool) -> None:
        self._put(start, stop, entries, by_user)
        stored = [packing.entry_to_json(entry) for entry in entries]
        self._record({"start": start, "stop": stop, "rows": stored, "by_user": by_user})

    def _put(self, start: int, stop: int, entries: list[Entry], by_user: bool) -> None:
        if not by_user:
            self.has_unsaved_predictions = True
            for at, (old, new) in enumerate(zip(self._entries[start:stop], entries, strict=False), start):
                # Splits and merges since the last save have moved the entry, but not far.
                with contextlib.suppress(ValueError):
                    self._saved_entries[self._saved_entries.index(old, max(at - 500, 0), at + 500)] = new
        about_damage = any(entry.damaged for entry in (*self._entries[start:stop], *entries))
        self._entries[start:stop] = entries
        if about_damage:
            self._note_damage()

    def _replay(self, record: Record) -> None:
        if "rows" in record:
            entries = [packing.entry_from_json(entry, self._original) for entry in record["rows"]]
            self._put(record["start"], record["stop"], entries, record["by_user"])
        elif "typing" in record:
            self.typing, self._recorded_typing = dict(record["typing"]), dict(record["typing"])
            self.typed_at = dict(zip(self.typing, record["at"], strict=True))
        elif "comment" in record:
            self._typed_comment = (record["at"], record["comment"] and Comment.from_json(record["comment"]))
        elif "discard" in record:
            self._ledger.discarded |= set(record["discard"])
        elif "draft" in record:
            self._draft = record["draft"]
        elif "utf8" in record:
            self._encoding = Encoding()
        elif record.get("saved"):
            self.path, self._known = Path(record["path"]), Known([record["treebank"]], [record["state"]])
            self._ledger.is_damaged, self._compared = False, (None, False)
            self.notices = [notice for notice in self.notices if notice == self._damage_notice]
            self._mark_saved()
        elif "treebank" in record:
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

    def _settings(self) -> object:
        return self._draft, self._encoding, self._ledger.discarded

    def _mark_saved(self) -> None:
        self._saved_entries = list(self._entries)
        self._saved_settings = self._settings()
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
            self._ledger.is_damaged = on_disk.state_is_damaged()
            backup = on_disk.back_up()
        self._write(on_disk, self._ledger.is_damaged)
        return backup

    def save_as(self, path: PathName) -> None:
        path = Path(path).absolute()
        if is_same_file(path, self.path):
            self.save()
            return
        self._protect_text(path)
        require_bracket_name(path)
        on_disk = OnDisk(path)
        self._write(on_disk, on_disk.state_is_damaged())
        if self._wants_lock:
            self.lock()

    def _protect_text(self, path: Path) -> None:
        if self.format is not BRACKETS and is_same_file(path, self.source_path):
            raise SaveError("this is the file that the trees were made from: choose another name", path)

    def to_bytes(self, path: Path | None = None) -> bytes:
        """The bracket file as a save would write it. An error names `path`, or else the document's own."""
        try:
            return packing.render(self._entries, self._original, self._encoding)
        except EncodingError as error:
            raise EncodingError(error.cause, path or self.path) from None

    def _write(self, on_disk: OnDisk, state_is_damaged: bool) -> None:
        data = self.to_bytes(on_disk.path)
        if len(data) > MAX_FILE_BYTES:
            cause = f"cannot save: the file would pass the limit of {MAX_FILE_BYTES >> 20} MB"
            raise SaveError(cause, on_disk.path)
        digest = digest_of(data)
        state = self._ledger.write(self._entries, self._draft, always=bool(on_disk.state))
        digests = {"treebank": digest, "state": digest_of(state)}
        if state_is_damaged and on_disk.state:
            on_disk.set_state_aside()
        self._change(digests)  # So that recovery knows the new files for ours, should the save be cut short.
        on_disk.write(data, digest, state)
        self._change({"saved": True, "path": str(on_disk.path), **digests})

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
        wanted = format_for(path, format)
        self._protect_text(path)
        if is_same_file(path, self.path):
            raise SaveError("this is the document's own file: export under another name", path)
        entries, chosen = self._entries, None
        if accepted_only:
            chosen = {at: entry for at, entry in enumerate(entries) if self.has_accepted_tree(at)}
            if not chosen:
                raise InputError("no sentence has been accepted yet", self.path)
        if wanted is BRACKETS:
            entries = list(chosen.values()) if chosen else entries
            data, count = export_entries(
                entries, self._original, self._encoding, style, strip, not accepted_only
            )
        else:
            name = (self.source_path or _UNTITLED).name
            sentences = list(exported_entries(entries, self._original, name, strip, self.offsets(), chosen))
            data, count = b"".join(written(sentences, wanted)), len(sentences)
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
