"""Finding and changing nodes by pattern."""
