"""The label objective: describe the target, given the text."""
