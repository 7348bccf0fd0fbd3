"""Rissanen Data Analysis: a capability helps if it shortens the labels' online code."""
