"""The benchmark. `Task` and `Skip` are what a miner in baselines/ needs of it."""

from premise.bench.contract import Skip, Task

__all__ = ["Skip", "Task"]
