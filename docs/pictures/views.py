from app.widgets.banner import Banner

LONG = (
    "The gardener who had planted the oldest trees wanted to move them to the south wall before the frost came, "
    "but nobody knew where the ladder was.\n"
)
HEBREW = (
    "( (S (NP-SBJ-1 (DT ה) (NN גננת)) (VP (VB רצתה) (S (NP-SBJ (-NONE- *-1)) "
    "(VP (VB לשתול) (NP (NN עץ) (JJ צעיר)) (PP (IN ליד) (NP (DT ה) (NN קיר)))))) (. .)) )\n"
)


def take(camera):
    camera.open("garden.txt", LONG)
    camera.take("levels")
    camera.open()
    camera.session.go_to(2, span=(4, 7))
    camera.take("alternatives", camera.window)
    camera.session.go_to(3, span=(2, 7))
    camera.run("view_outline")
    camera.take("outline")
    camera.session.go_to(3, span=(9, 12))
    camera.run("view_diagram", "fold")
    camera.take("diagram")
    camera.run("view_levels")
    camera.open("garden.mrg", HEBREW)
    for banner in camera.window.findChildren(Banner):
        banner.clear()
    camera.take("right-to-left")
