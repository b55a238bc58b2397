from tests.app.tutorial import play


def take(camera):
    camera.open()
    for step in play(camera.settle):
        if step == "trace":
            camera.run("theme_dark")
        if isinstance(step, str):
            camera.take(step, camera.window if step == "window" else None)
        if step == "trace":
            camera.run("theme_light")
