"""What the panels that list places in the corpus share."""
