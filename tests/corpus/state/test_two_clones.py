"""Two people annotate, review and comment at random in two clones, round after round, and merge with plain git."""

import random
from dataclasses import replace

import pytest

from parser_core.corpus.comments import Comment, threads
from parser_core.corpus.sentence import Sentence, Status
from parser_core.corpus.state.review import accepted_by, sent_back_by
from parser_core.corpus.storage.stored import StoredDocument
from parser_core.formats.brackets.reader import parse_tree
from parser_core.formats.brackets.writer import format_tree
from parser_core.trees.wordless import NodeName
from tests.corpus.bracket_samples import line, with_word
from tests.corpus.git_clones import git, needs_git, settle

NAMES = ("Ann", "Bo")


def worked_on(chance, sentence, name, word):
    kind = chance.choice(
        ["accept", "accept", "send back", "flag", "reopen", "edit", "edit and accept", "insert"]
    )
    if "edit" in kind:
        sentence = replace(sentence, tree=with_word(sentence.tree, 2, word), status=Status.IN_PROGRESS)
    if "accept" in kind:
        return [accepted_by(sentence, name)]
    if kind == "insert":
        return [sentence, accepted_by(Sentence(tree=parse_tree(f"( (INTJ (UH {word})))")), name)]
    statuses = {"flag": Status.FLAGGED, "reopen": Status.IN_PROGRESS}
    return [
        sent_back_by(sentence, name)
        if kind == "send back"
        else replace(sentence, status=statuses.get(kind, sentence.status))
    ]


def said_on(chance, sentence, name, word):
    """Whoever has the sentence in hand, both may comment, and often answer the same comment."""
    if sentence.comments and chance.random() < 0.7:
        return (Comment.new(word, name, answers=sentence.comments[0].id, resolves=chance.random() < 0.3),)
    bracket = chance.choice([None, NodeName(0, 2, "NP")])
    return (Comment.new(word, name, bracket=bracket),) * (chance.random() < 0.25)


def commit(clone):
    git(clone, "add", ".")
    git(clone, "commit", "--allow-empty", "-m", "work")


def summary(sentence):
    said = {(thread[0], frozenset(thread)) for thread in threads(sentence.comments)}
    return replace(sentence, comments=()), said


@needs_git
@pytest.mark.parametrize("seed", range(20, 24))
def test_every_status_comment_and_edit_is_found_on_its_own_sentence(tmp_path, seed):
    chance, clones = random.Random(seed), [tmp_path / name for name in NAMES]
    layout, style = ("line", "penn")[seed % 2], ("merge", "diff3")[seed // 2 % 2]
    trees = [parse_tree(line("twin" if at % 4 in (1, 2) else f"noun{at}")) for at in range(16)]
    clones[0].mkdir()
    (clones[0] / "t.mrg").write_text("".join(format_tree(tree, layout) + "\n" for tree in trees))
    git(clones[0], "init", "-b", "main")
    commit(clones[0])
    git(tmp_path, "clone", NAMES[0], NAMES[1])
    expected = [Sentence(tree=tree) for tree in trees]
    for sitting in range(4):
        documents, merged = [StoredDocument.open(clone / "t.mrg") for clone in clones], []
        for at, sentence in reversed(list(enumerate(expected))):
            owner = chance.choice([0, 1, None]) if len(sentence.words) > 1 else None
            work = (
                [sentence] if owner is None else worked_on(chance, sentence, NAMES[owner], f"w{sitting}x{at}")
            )
            said = [said_on(chance, sentence, name, f"{name} in {sitting}") for name in NAMES]
            for person, document in enumerate(documents):
                first, *others = work if person == owner else [sentence]
                document.replace(
                    at, at + 1, [replace(first, comments=first.comments + said[person]), *others]
                )
            merged[:0] = [replace(work[0], comments=work[0].comments + said[0] + said[1]), *work[1:]]
        for clone, document in zip(clones, documents, strict=True):
            document.save()
            document.close()
            commit(clone)
        here, there = clones[sitting % 2], clones[1 - sitting % 2]
        git(
            here, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", "--no-edit", str(there), "main"
        )
        document = settle(here / "t.mrg")
        assert [*map(summary, document)] == [*map(summary, merged)]
        assert not document.gone() and not document.notices
        commit(here)
        git(there, "pull", "--ff-only", str(here), "main")
        expected = list(document)
