"""Smit's (2023) study on FEVER, which the workflow runs."""
