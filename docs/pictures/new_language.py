import os

from app.features.learning.start_dialog import StartDialog
from parser_core.trees.fixes import Require, RequireTag

TEXT = """\
Der alte Gärtner pflanzte einen Birnbaum. Seine Tochter goss den jungen Baum. Im Herbst pflückten die Kinder
die ersten Birnen. Der Nachbar lobte die reiche Ernte.
"""


def take(camera):
    os.environ["HF_HUB_CACHE"] = str(camera.folder)  # as on a computer that has no encoder yet
    camera.open("garten.txt", TEXT)
    camera.run("start_project")
    dialog = camera.window.findChild(StartDialog)
    chosen = dialog.text.text()
    dialog.text.setText("Documents/garten.txt")
    dialog.folder.setText("Documents/garten-treebank")
    camera.take("start-project", dialog)
    dialog.text.setText(chosen)
    dialog.no_encoder.setChecked(True)
    dialog.start_button.click()
    camera.settle()
    tags = [RequireTag(at, tag) for at, tag in enumerate(["ART", "ADJ", "N", "V", "ART", "N", "PUNKT"])]
    camera.session.fix("Bracket", [*tags, Require(0, 3, "NP-NOM"), Require(4, 6, "NP-AKK")], (4, 6))
    camera.take("first-tree")
