"""What a treebank project has settled: its file, and its scheme."""
