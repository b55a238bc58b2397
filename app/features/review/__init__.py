"""Review in a team: comments, what waits for each person, and comments that lost their sentence."""
