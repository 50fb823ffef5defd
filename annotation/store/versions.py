"""Values that stand for a project at one version, and the tables that are derived from them.

A derived table is computed when it is first asked for, and serves every transaction that sees the same version.
Nobody names a key or a version for it, so it cannot outlive what it was made from.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from threading import RLock
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from annotation.store.transactions import ProjectStore, Transaction

T = TypeVar("T")
P = ParamSpec("P")
Version = TypeVar("Version", bound=Hashable)
Value = TypeVar("Value", bound="Versioned[Any]")


@dataclass
class _Results:
    """What has been derived at one version."""

    version: Hashable
    latest: dict[Hashable, Any]
    """What each `incremental` function last gave, at any version."""
    known: dict[Hashable, Any] = field(default_factory=dict)
    locks: dict[Hashable, RLock] = field(default_factory=dict)


@dataclass(frozen=True)
class Versioned(Generic[Version]):
    """Two values of one version are equal. `tx` is only where a table that is still missing is read from."""

    version: Version
    tx: Transaction = field(compare=False, repr=False)
    _results: _Results = field(compare=False, repr=False)

    @classmethod
    def of(cls, tx: Transaction) -> Self:
        """The value that this transaction sees. It serves for as long as the transaction lasts."""
        if cls not in tx.values:
            version = cls.read_version(tx)
            tx.values[cls] = cls(version, tx, _memory(tx.store, cls.__name__).results_at(version))
        value: Self = tx.values[cls]
        return value

    @classmethod
    def beside(cls, other: "Versioned[Version]", name: Hashable, **fields: Any) -> Self:
        """A variant of a value, with derived tables of its own. The name must tell it from all other variants."""
        results = _memory(other.tx.store, (cls.__name__, name)).results_at(other.version)
        return cls(other.version, other.tx, results, **fields)

    @staticmethod
    def read_version(tx: Transaction) -> Version:
        """Differs whenever any table of the value could."""
        raise NotImplementedError

    def has(self, function: Callable[Concatenate[Self, ...], object], *args: Hashable) -> bool:
        """Whether this derived function has its result at hand."""
        return (function, *args) in self._results.known


def derived(make: Callable[Concatenate[Value, P], T]) -> Callable[Concatenate[Value, P], T]:
    """Computes `make(value, …)` once for each version. Its result must not be altered, nor hold on to the value."""

    @wraps(make)
    def get(value: Value, /, *args: P.args, **kwargs: P.kwargs) -> T:
        results, key = value._results, (get, *args, *kwargs.items())
        if key not in results.known:
            if value.tx.mode != "read":
                raise RuntimeError(f"{make.__name__} is too slow to compute under the write lock.")
            with results.locks.setdefault(key, RLock()):  # Of two readers, one computes and the other waits.
                if key not in results.known:
                    results.known[key] = make(value, *args, **kwargs)
        result: T = results.known[key]
        return result

    return get


def incremental(make: Callable[Concatenate[Value, T | None, P], T]) -> Callable[Concatenate[Value, P], T]:
    """Like `derived`, but `make` is also given its result for another version, to reuse what still holds of it."""

    @wraps(make)
    def update(value: Value, /, *args: P.args, **kwargs: P.kwargs) -> T:
        latest, key = value._results.latest, (make, *args, *kwargs.items())
        result = latest[key] = make(value, latest.get(key), *args, **kwargs)
        return result

    return derived(update)


class _Memory:
    """Holds the results of the version that was seen last, and lets the others go."""

    def __init__(self) -> None:
        self._results = _Results(None, {})

    def results_at(self, version: Hashable) -> _Results:
        results = self._results
        if results.version != version:
            results = self._results = _Results(version, results.latest)
        return results


@lru_cache(maxsize=32)
def _memory(store: ProjectStore, kind: Hashable) -> _Memory:
    return _Memory()
