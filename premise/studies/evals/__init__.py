"""The workflow's study of `explain` on six real evaluations."""
