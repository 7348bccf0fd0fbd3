"""The two searches for patterns."""


def mine(*arguments: object, **options: object) -> None:
    raise NotImplementedError
