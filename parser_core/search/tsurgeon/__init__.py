"""The front end of Tsurgeon."""
