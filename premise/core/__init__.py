"""The records that every other part speaks: rows, conditions, targets and patterns."""
