def take(camera):
    camera.open()
    camera.session.go_to(3, span=(2, 7))
    camera.run("view_outline")
    camera.take("outline")
    camera.session.go_to(3, span=(9, 12))
    camera.run("view_diagram", "fold")
    camera.take("diagram")
