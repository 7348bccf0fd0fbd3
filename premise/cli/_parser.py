"""The argument parser of every command."""

from argparse import Action, ArgumentError, ArgumentParser, Namespace
from typing import Any

_OF_A_MODEL = "pred", "error", "correct", "score"


class Parser(ArgumentParser):
    """Refuses two values for a flag that takes one, where argparse would keep the last."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.register("action", None, _StoreOnce)


class _StoreOnce(Action):
    def __call__(self, _parser: Any, namespace: Namespace, value: Any, _flag: Any = None) -> None:
        earlier = vars(namespace).setdefault("_given", {}).setdefault(self.dest, value)
        if earlier != value:
            fix = "give one" + ", or use `premise compare`" * (self.dest in _OF_A_MODEL)
            raise ArgumentError(self, f"given twice, as '{earlier}' and '{value}'; {fix}")
        setattr(namespace, self.dest, value)
