from app.commands import opening
from parser_core import read_trees
from parser_core.checks.guidelines import guideline_problems
from parser_core.corpus.sentence import Status
from parser_core.trees.fixes import Require, RequireEmpty
from parser_core.trees.wordless import empty_leaves, wordless_subtrees
from tests.app.tutorial import play


def traces(tree):
    """Each one's place, kind and antecedent."""
    return [
        (each.position, empty_leaves(each.shape)[0].text, each.antecedents[0][:3])
        for each in wordless_subtrees(tree).values()
    ]


def test_the_tutorials_keys_lead_from_text_to_a_complete_tree(launch, tmp_path):
    driver = launch(real=True)
    session, both = driver.session, [(5, "*T*", (2, 3, "WHNP")), (9, "*", (0, 7, "NP"))]
    opening.open_sample(driver.window.editor)
    driver.settle()
    promises = {
        2: lambda: " ".join(session.selection.words()) == "from the shed",
        4: lambda: Require(5, 10, "NP") in session.fixes and driver.message.startswith("Attach to NP"),
        6: lambda: traces(driver.tree) == both and driver.canvas.look.proposed == {(5, 5), (9, 9)},
        7: lambda: driver.message.startswith("Doubt 1 of"),
        8: lambda: session.selection.span == (5, 5),
        9: lambda: RequireEmpty(5) in session.fixes and both[0] not in traces(driver.tree),
        10: lambda: traces(driver.tree) == both and not session.fixes,
        11: lambda: len(driver.window.editor.prompt.list.choices) > 1,
        12: lambda: traces(driver.tree) == both and (5, 5) in driver.canvas.look.pinned,
        13: lambda: session.document[3].status is Status.ACCEPTED,
    }
    for step in play(driver.settle):
        assert promises.pop(step, lambda: True)(), f"step {step}: {driver.text}"
    assert not promises
    driver.choose_file(tmp_path / "garden.mrg")
    driver.wait((tmp_path / "garden.mrg").exists)
    saved = read_trees(tmp_path / "garden.mrg")[3]
    assert traces(saved) == both and not guideline_problems(saved)
