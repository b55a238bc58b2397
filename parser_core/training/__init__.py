"""Training data, the training loop, evaluation and the simulated annotator."""
