"""PREMISE as published: compress the text, given the flags."""
