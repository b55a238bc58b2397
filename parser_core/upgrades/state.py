"""The state file. Version 1 numbered its records; 2 spelt out their words, and had unsigned comments."""

import contextlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from parser_core.basics.errors import InputError
from parser_core.basics.fingerprints import fingerprint, words_fingerprint
from parser_core.formats.brackets.reader import parse_stored, parse_tree
from parser_core.trees.fixes import (
    Fix,
    RequireEmpty,
    RequireFunctionTags,
    RequireTag,
    empty_pins,
    fix_from_json,
    fix_to_json,
    split_pins,
)
from parser_core.trees.rewording import Rewording
from parser_core.trees.tree import Tree, escape_word
from parser_core.trees.wordless import wordless_subtrees
from parser_core.upgrades import versions

Json = dict[str, Any]

_LEAF = re.compile(r"\((?!-NONE- |ID |CODE )[^\s()]+ ([^\s()]+)\)")
# What one release has counted as a word and another has not.
_DOUBTFUL = re.compile(r"(?<!-NONE-) [0*]|\((?:lemma|META|CODING|VERSION)")


def pending_name(final: str) -> str:
    """Where version 1 let new state wait during a save."""
    return f"{final}-next"


def is_pending_for(state: bytes, digest: str) -> bool:
    return f'"digest": "{digest}"'.encode() in state


def upgraded(stored: Json, read_texts: Callable[[], Mapping[str, str]]) -> Json:
    """`read_texts` gives the treebank's sound trees, by their fingerprints."""
    version = stored["version"]
    if version == versions.STATE.number:
        return stored
    records, texts = [], read_texts()
    for record in _with_ids(stored, texts) if version == 1 else filter(None, stored["sentences"]):
        record = sentence_state(record, texts.get(record.get("tree", ""), ""), version)
        comments = record.pop("comments", ())
        records += [record, *({"on": record["id"], **comment} for comment in comments)]
    return {"version": versions.STATE.number, "draft": stored["draft"], "sentences": records}


def sentence_state(old: Json, text: str, version: int) -> Json:
    """`text` is the tree that the state was stored with, or "" if that is not to be had."""
    new = dict(old)
    if comment := str(new.pop("comment", "")):
        # Every clone that upgrades this comment must give it the same id.
        new["comments"] = [{"id": fingerprint(comment.encode(errors="replace"))[:8], "text": comment}]
    if old.get("origin") == "reviewed":
        new["origin"] = "once accepted"
    if "words" not in old:
        return new
    words = str(old["words"])
    # Version 1 predicted no empty elements: those in a prediction were typed, and are no proposals.
    has_typed = version == 1 and old.get("origin") == "predicted" and "status" in old
    fixes = [*_readable(old.get("fixes", ()))]
    if (has_typed or (fixes and not _surely_has(text, words))) and (tree := _tree(text)):
        if words != _words_of(tree):
            fixes, words = [*_recounted(fixes, _former_words(words, text), tree)], _words_of(tree)
        if has_typed:
            fixes += empty_pins(tree, [subtree.position for subtree in wordless_subtrees(tree).values()])
    if fixes or "fixes" in old:
        new["fixes"] = [fix_to_json(fix) for fix in dict.fromkeys(split_pins(fixes))]
    return new | {"words": words_fingerprint(words)}


def _readable(stored: list[Any]) -> Iterator[Fix]:
    for fix in stored:
        with contextlib.suppress(InputError, LookupError, TypeError):
            yield fix_from_json(fix)


def _tree(text: str) -> Tree | None:
    with contextlib.suppress(InputError):
        return parse_tree(text) if text else None
    return None


def _words_of(tree: Tree | None) -> str:
    return escape_word(" ".join(tree.words)) if tree else ""


def _surely_has(text: str, words: str) -> bool:
    """Without building the tree."""
    return " ".join(_LEAF.findall(text)) == words and not _DOUBTFUL.search(text)


def _former_words(words: str, text: str) -> list[str]:
    """They were stored with spaces between them, and (NN ice cream) is one word."""
    stored = parse_stored(text).tree
    several = [re.escape(word) for word in stored.words if " " in word] if isinstance(stored, Tree) else []
    return re.findall(f"(?:{'|'.join([*several, '[^ ]+'])})(?![^ ])", words)


def _recounted(fixes: list[Fix], former: list[str], tree: Tree) -> Iterator[Fix]:
    """The fixes on the words that they were made on, where a tree's words are now counted otherwise."""
    rewording, chains = Rewording(former, tree.words), tree.chains()
    for fix in fixes:
        if not (spans := rewording.spans(*fix.span)):
            continue
        start, end = next((span for span in spans if span in chains), spans[0])
        if isinstance(fix, RequireTag):
            yield RequireTag(spans[0][0], fix.tag)
        elif isinstance(fix, RequireEmpty):
            yield from empty_pins(tree, [start])
        elif isinstance(fix, RequireFunctionTags):
            yield RequireFunctionTags(fix.bracket._replace(start=start, end=end), fix.tags)
        else:
            yield fix.moved(start, end)


def _with_ids(stored: Json, texts: Mapping[str, str]) -> list[Json]:
    """A merge may have made a number wrong. Where it disagrees with the record's words, the words are right."""
    trees = " ".join(stored["trees"]).split()
    records = [{"id": "", "tree": tree} for tree in trees]
    gone = list(stored["unplaced"])
    words_at = cache(lambda at: _words_of(_tree(texts.get(trees[at], ""))))

    @cache
    def places_by_words() -> dict[str, list[int]]:
        places = defaultdict(list)
        for at in range(len(trees)):
            places[words_at(at)].append(at)
        return places

    def is_free(at: int) -> bool:
        return 0 <= at < len(records) and "number" not in records[at]

    adrift = []
    for record in stored["sentences"]:
        at, words = int(record["number"]) - 1, record.get("words", "")
        text = texts.get(trees[at]) if is_free(at) else None
        if is_free(at) and (text is None or _surely_has(text, words) or words_at(at) == words):
            records[at] |= record
        else:
            adrift.append((at, words, record))
    for at, words, record in adrift:
        if free := [other for other in places_by_words()[words] if is_free(other)]:
            records[min(free, key=lambda other: abs(other - at))] |= record
        elif is_free(at) and all(word in texts[trees[at]] for word in words.split() if word.isascii()):
            records[at] |= record  # That release read other words in the same tree.
        else:
            gone.append(record)
    return records + [{"tree": "", **record, "id": "", "gone": True} for record in gone]
