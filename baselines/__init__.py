"""One miner a file, found by scanning. Files whose name starts with _ are no miners.

This file makes the folder a package, so that tools take premise.py for `baselines.premise`.
"""
