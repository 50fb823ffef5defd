"""The web addresses of images and links in fields. Only http and https count, and nothing here fetches one."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

_SCHEME = "[Hh][Tt][Tt][Pp][Ss]?://"
_HOST = r"(?:[\w.-]+|\[[0-9A-Fa-f:]+\])(?::[0-9]+)?"
# Of a list, the first. A name and password before the host would disguise it, so they make no address.
ADDRESS = (
    rf"""^\[? ?["']?({_SCHEME}({_HOST})(?:[/?#][^\x00-\x1f"]*?)?)"""
    rf"""["']?(?:\]?|[|;,\s]{{1,4}}["']?{_SCHEME}(?s:.*))$"""
)
"""Its groups are the address and the host. Python and Polars read it alike."""
_IMAGE_NAME = re.compile("image|img|thumb|photo|picture", re.IGNORECASE)
_IMAGE_FILE = re.compile(r"\.(jpe?g|png|webp|avif|gif)(\?|$)", re.IGNORECASE)


def first_address(fields: Mapping[str, str], names: Iterable[str]) -> tuple[str | None, str | None]:
    """The name of the first of these fields that holds an address, and the address."""
    found = ((name, match[1]) for name in names if (match := re.match(ADDRESS, fields.get(name, ""))))
    return next(found, (None, None))


def address_fields(objects: Iterable[str | None]) -> dict[str, bool]:
    """The fields of these JSON objects that hold an address, each with whether it looks like an image's."""
    found: dict[str, bool] = {}
    for fields in map(json.loads, filter(None, objects)):
        for name in fields:
            if address := first_address(fields, [name])[1]:
                is_image = _IMAGE_NAME.search(name) or _IMAGE_FILE.search(address)
                found[name] = found.get(name) or bool(is_image)
    return found


def cells_of(names: Sequence[str], suffix: str = "") -> pl.Expr:
    """The value of the first of these fields that a row has, in its JSON objects `fields` and `hidden`."""
    wanted = pl.Struct(dict.fromkeys(names, pl.String()))
    objects = [pl.col(column + suffix).str.json_decode(wanted) for column in ("fields", "hidden")]
    places = [str(place) for place in range(len(names))]  # Polars would read a name such as `*` as a pattern.
    return pl.coalesce(
        each.struct.rename_fields(places).struct[place] for place in places for each in objects
    )


def address_in(cells: pl.Expr) -> pl.Expr:
    return cells.str.extract(ADDRESS, 1)


def host_in(cells: pl.Expr) -> pl.Expr:
    return cells.str.extract(ADDRESS, 2).str.to_lowercase()
