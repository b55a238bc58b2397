"""The front ends of tgrep and Tregex."""
