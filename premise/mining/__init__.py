"""The two searches for patterns, and the index of the rows that they share."""
