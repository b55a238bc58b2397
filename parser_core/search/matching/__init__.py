"""The one matcher, and the conditions that every language comes to."""
