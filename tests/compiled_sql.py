"""One cache of compiled SQL for all the tests of a process.

SQLAlchemy keeps one for each engine. Each test has its own engine, and would spend a quarter of its time compiling.
"""

from sqlalchemy import Engine, event


class _ByKindOfDatabase(dict):
    """SQLAlchemy's keys begin with the engine's own dialect object. These begin with its class."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def share_between_engines():
    cache = _ByKindOfDatabase()
    event.listen(
        Engine, "engine_connect", lambda connection: connection.execution_options(compiled_cache=cache)
    )
