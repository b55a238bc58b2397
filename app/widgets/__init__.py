"""The theme, the prompt, dialogs, and the parts that panels are built from."""
