"""Pretrained models that several studies share. Each loads its packages on first use."""
