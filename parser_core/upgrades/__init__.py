"""Old versions of stored files become the current one here, on the way in. No other code knows of them."""
