"""Scanning, reading and writing Penn brackets."""
