"""Pretrained encoders: subwords, the trainable transformer, and its int8 runtime."""
