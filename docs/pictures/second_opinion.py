from app.features.second_opinion.feature import panel
from tests.benchmarks.windows import run_until


def take(camera):
    camera.open()
    opinion = panel(camera.editor).opinion
    camera.run("second_opinion")
    for index in range(len(camera.session.document)):
        camera.session.go_to(index)
        camera.settle()
        run_until(lambda: opinion.proposals and not opinion.is_waiting)
        if opinion.proposals[0].parts:
            return camera.take("second-opinion", camera.window)
