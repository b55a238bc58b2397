from parser_core import load_parser
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.scheme import PENN
from tests.benchmarks.window_annotator import compare

# Analyses that no parser would guess, so that bans, pins, relabellings and unary chains are all needed.
GOLD = [
    "(S (NP (DT The) (JJ old)) (VP (VBP man) (NP (NP (DT the) (NNS boats)) (PP (IN at) (NN dawn)))) (. .))",
    "(S (NP (PRP We)) (VP (VBD saw) (S (NP (PRP her)) (VP (VB duck) (PP (IN under) (DT the) (NN table))))))",
    "(FRAG (ADJP (NP (PRP They) (VBP want)) (TO to)) (VB leave) (S (VP (NN today))) (. .))",
    "(S (PRP I) (VBP like) (VBG swimming))",
]
LOW = (
    "(S (NP (PRP We)) (VP (VBD put) (NP (NP (DT the) (NN box)) (PP (IN of) (NP (NP (NNS pears))"
    " (PP (IN on) (NP (DT the) (NN shelf))))))) (. .))"
)


def test_the_windows_commands_need_the_same_fixes_as_the_simulator(launch, tmp_path):
    editor = launch(real=True).window.editor
    rows = list(compare(editor, parser := load_parser(), list(map(parse_tree, GOLD)), tmp_path))
    assert len(rows) == 4
    for kind, order, alone, simulated, at_window in rows:
        assert at_window == simulated and alone.fixes > 10, (kind, order)
    assert any(simulated.fixes != alone.fixes for _, _, alone, simulated, _ in rows)
    (tmp_path / "gestures").mkdir()
    low = parse_tree(LOW)
    for *_, simulated, at_window in compare(editor, parser, [low], tmp_path / "gestures", PENN):
        assert at_window == simulated and simulated.fixes == 1
