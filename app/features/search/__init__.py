"""Searching and rewriting."""
