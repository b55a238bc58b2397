from PySide6.QtWidgets import QPushButton

from app.features.checks.problems_panel import ProblemsPanel
from app.features.scheme.dialog import SchemeDialog
from app.features.search.lexicon_panel import LexiconPanel
from tests.benchmarks.windows import run_until

TREES = """\
( (IP-MAT (NP-SBJ (NPR-N Sigríður-sigríður)) (VBDI gaf-gefa)
    (NP-OB2 (ADJ-A gamla-gamall) (N-A hest$-hestur) (D-A $inum-hinn) (NP-POS (NPR-G Jóns-jón)))
    (NP-OB1 (N-A hey-hey)) (. .-.)) (ID HESTUR,.1))

( (IP-MAT (NP-SBJ-OB1 (N-N Hestur$-hestur) (D-N $inn-hinn)) (VBDI át-eta) (NP-SUB (PRO-A það-það)) (. ,-,))
  (ID HESTUR,.2))

( (IP-MAT (CONJ og-og) (NP-SBJ *con*) (VBDI elti-elta) (NP-OB1 (ADJ-A ungan-ungur) (N-A hest-hest))
    (PP (P með-með) (NP (NS-D hestum-hestur))) (. .-.)) (ID HESTUR,.3))
"""


def take(camera):
    (camera.folder / "espalier.toml").write_text('[colours]\nIP = "#b5651d"\n')
    camera.open("hestur.psd", TREES)
    run_until(lambda: camera.session.is_foreign)
    next(
        it for it in camera.window.findChildren(QPushButton) if it.isVisible() and it.text() == "Dismiss"
    ).click()
    camera.session.go_to(0, span=(2, 6))
    camera.run("scheme_key_Ctrl+6")
    camera.take("case")

    camera.run("edit_scheme")
    dialog = camera.window.findChild(SchemeDialog)
    run_until(dialog.tabs.isEnabled)
    dialog.summary.say("Kept for the whole project in espalier.toml")
    dialog.resize(760, 480)
    camera.take("scheme", dialog)
    dialog.reject()

    camera.run("problems")
    problems = camera.editor.part(ProblemsPanel)
    run_until(lambda: problems.model.rows and not problems.is_busy)
    problems.step(1)
    camera.take("problems", camera.window)
    camera.editor.panels["problems"].hide()
    camera.editor.show_panel("sentences")

    camera.run("lexicon")
    lexicon = camera.editor.part(LexiconPanel)
    run_until(lambda: lexicon.entries.rows)
    lexicon.filter.setText("hest")
    lexicon.table.selectAll()
    run_until(lambda: lexicon.model.rows and not lexicon.is_busy)
    lexicon.step(-1)
    camera.take("lexicon", camera.window)
