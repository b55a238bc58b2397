"""Learning from accepted trees: precedents for every parser, and small heads on a frozen encoder."""
