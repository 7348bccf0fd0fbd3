from tests.rda.conftest import make_world, world  # noqa: F401
