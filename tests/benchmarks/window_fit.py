"""How many sentences are whole on a 1366 by 768 screen in Levels, with the default panels.

python -m tests.benchmarks.window_fit [--corpus masc-wide/dev] [--every 1]

Each tree is opened in the real window. It counts as whole if every bracket, word and arrow lies within the canvas.
The window has the screen less a title bar.
"""

from PySide6.QtWidgets import QApplication

from app.canvas.ink import font
from app.canvas.scene import Rect
from app.commands import opening
from tests.benchmarks.corpora import benchmark_options, sentences
from tests.benchmarks.windows import ready_window, scratch_home

WINDOW = (1366, 768 - 24)
POINTS_PER_PIXEL = 72 / 96


def main():
    parser = benchmark_options(__doc__)
    parser.add_argument("--corpus", default="masc-wide/dev")
    parser.add_argument("--every", type=int, default=1)
    options = parser.parse_args()
    trees = sentences(options, options.corpus)[:: options.every]
    with scratch_home() as folder, ready_window(options.model) as window:
        window.resize(*WINDOW)
        (folder / "trees.mrg").write_text("\n".join(map(str, trees)) + "\n", encoding="utf-8")
        opening.open_paths(window.editor, [folder / "trees.mrg"])
        window.editor.banner.clear()
        window.session.client.stop()  # The trees are the corpus's own.
        canvas, zooms, cut = window.canvas, [], []
        for index, tree in enumerate(trees):
            window.session.go_to(index)
            for _ in range(2):
                QApplication.processEvents()
            layout = canvas.tree_layout
            whole = canvas.from_layout(Rect(0, layout.top, layout.width, layout.bottom))
            if canvas.viewport().rect().toRectF().contains(whole):
                zooms.append(canvas.zoom)
            else:
                cut.append(len(tree.words))
        smallest = (
            min(zooms) * min(font(role).pixelSize() for role in ("word", "label", "tag")) * POINTS_PER_PIXEL
        )
        print(f"Canvas: {canvas.viewport().width()} by {canvas.viewport().height()}")
        print(f"Whole: {len(zooms) / len(trees):.1%} of {len(trees)}, in {smallest:.1f} points or more")
        print(f"The shortest that is not whole has {min(cut, default=0)} words")


if __name__ == "__main__":
    main()
