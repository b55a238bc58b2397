"""Statuses, comments and fixes, and how they find their sentences."""
