from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from app.canvas.pictures import export_picture, to_forest
from app.canvas.scene import Options
from app.canvas.views import VIEWS
from parser_core.basics.errors import InputError
from parser_core.formats.brackets.reader import parse_tree
from parser_core.trees.tree import Leaf, Tree

WORDS = ["<s>", "R&D", "50%", r"\input{x}", "[a,b=c]", "x" * 60]
TREE = Tree("", (Tree("NP=1", (*(Leaf("PRP$", word) for word in WORDS), Leaf("NN", "bell\a"))),))


@pytest.mark.parametrize("view", VIEWS)
def test_svg_is_well_formed_and_holds_the_words_as_text(qapp, tmp_path, view):
    export_picture(TREE, tmp_path / "tree.svg", Options(view))
    texts = {element.text for element in ElementTree.parse(tmp_path / "tree.svg").iter()}
    assert {*WORDS, "NP=1"} <= texts


def test_png_and_pdf_hold_a_drawing(qapp, tmp_path):
    for name in ("tree.png", "tree.pdf"):
        export_picture(TREE, tmp_path / name)
    image = QImage(str(tmp_path / "tree.png"))
    assert len({image.pixel(x, image.height() // 4) for x in range(image.width())}) > 2
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF") and b"/Font" in (
        tmp_path / "tree.pdf"
    ).read_bytes()


def test_a_picture_is_in_the_view_on_screen_with_its_folds(editor, tmp_path):
    editor.open(tmp_path / "a.mrg", "(S (NP (DT The) (NN cat)) (VP (VBD sat)))")
    editor.press("Ctrl+3", "Z", "Ctrl+Shift+E")
    editor.choose_file(tmp_path / "tree.svg")
    assert "The cat" in {element.text for element in ElementTree.parse(tmp_path / "tree.svg").iter()}


def test_latex_escapes_what_latex_or_forest_would_read():
    forest = to_forest(TREE)
    for escaped in (
        r"{R\&D}",
        r"{50\%}",
        r"{\textbackslash{}input\{x\}}",
        "{[a,b=c]}",
        "[{NP=1}",
        r"{PRP\$}",
    ):
        assert escaped in forest
    assert "\a" not in forest


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.svg"):
        export_picture(TREE, tmp_path / "tree.bmp")


@pytest.mark.parametrize("view", VIEWS)
def test_a_picture_of_a_hebrew_sentence_starts_at_the_right(qapp, tmp_path, view):
    def first_word_is_at_the_right(first, last):
        tree = parse_tree(f"(S (NP (NN {first})) (VP (V {last}) (NP (N {last}) (N {last}))))")
        export_picture(tree, tmp_path / "a.svg", Options(view))
        places = {}
        for group in ElementTree.parse(tmp_path / "a.svg").iterfind(".//{*}g[@transform]"):
            across, *_, shift, _ = map(float, group.get("transform")[len("matrix(") : -1].split(","))
            for text in group.iterfind("{*}text"):
                assert across > 0  # The letters themselves are not mirrored.
                places[text.text.strip()] = across * float(text.get("x")) + shift
        return places["NN"] > places["N"]

    assert first_word_is_at_the_right("כלב", "רץ") and not first_word_is_at_the_right("dog", "ran")
