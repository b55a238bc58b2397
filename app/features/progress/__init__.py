"""The corpus's progress, and the annotator's own pace."""
