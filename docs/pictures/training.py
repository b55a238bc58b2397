from app.features.training.feature import train_dialog


def take(camera):
    camera.open()
    camera.run("accept", "accept", "train")
    camera.take("train", train_dialog(camera.editor))
