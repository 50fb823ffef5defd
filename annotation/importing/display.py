"""What an import has judges see beyond text: images, links, earlier turns and reference answers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from annotation.advice import Advice, Note
from annotation.corpus import hosts
from annotation.formats import addresses
from annotation.formats.bundle import Bundle
from annotation.formats.roles import Role
from annotation.importing import journal
from annotation.settings import Settings, checked
from annotation.wording import counted, quoted

# For each role, the setting that it turns on, and what judges then see.
_SETTINGS = {
    Role.IMAGE: ("image_fields", '"{}" as an image'),
    Role.LINK: ("link_fields", '"{}" as a link'),
    Role.HISTORY: ("show_history", "earlier turns"),
    Role.REFERENCE: ("show_reference", "reference answers"),
}
_ROWS_SAMPLED = 50


def with_shown(settings: Settings, shown: Iterable[tuple[Role, str]], is_on: bool = True) -> Settings:
    """The settings with each of `Bundle.shown` turned on, or off."""
    for role, name in shown:
        setting = _SETTINGS[role][0]
        now = getattr(settings, setting)
        wanted: Any = is_on
        if isinstance(now, tuple):
            wanted = (*now, name) if is_on else tuple(each for each in now if each != name)
        settings = checked(vars(replace(settings, **{setting: wanted})))
    return settings


def in_words(shown: Iterable[tuple[Role, str]]) -> str:
    return ", ".join(_SETTINGS[role][1].format(name) for role, name in shown)


def from_journal(names: Iterable[str]) -> list[tuple[Role, str]]:
    return [(Role(role), name) for role, _, name in (each.partition("=") for each in sorted(names))]


class DisplayChanges:
    def __init__(self, settings: Settings, bundle: Bundle) -> None:
        self._bundle = bundle
        self.new = [each for each in bundle.shown if with_shown(settings, [each]) != settings]
        self.settings = with_shown(settings, self.new)
        """As the import leaves them."""

    def journal(self) -> Iterator[pl.DataFrame]:
        for role, name in self._bundle.shown:
            yield journal.entry(journal.SHOWN, f"{role}={name}", (role, name) in self.new, None)

    def changes(self) -> Iterator[str]:
        if self.new:
            yield f"what judges see, which now includes {in_words(self.new)}"

    def notes(self, changed: Iterable[pl.DataFrame]) -> Iterator[str]:
        """`changed` are passages and pairs of the project, with their new `fields` and `hidden` and those `_stored`."""
        tables = [rows.select("fields", "hidden") for rows in (self._bundle.passages, self._bundle.pairs)]
        images, links = self.settings.image_fields, self.settings.link_fields
        yield from hosts.notices(pl.concat(tables), images, links)
        for name in (*images, *links):
            cells = pl.concat(tables).select(cell=addresses.cells_of([name])).drop_nulls()
            if len(others := cells.filter(addresses.address_in(pl.col("cell")).is_null())):
                yield (
                    f'"{name}" is not an http or https address in {counted(len(others), "row")}, such as '
                    f"{quoted(others['cell'].head(1))}. Judges get no image or link for those rows."
                )
        if not images:
            yield from _offer_images(tables)
            return
        new, old = (addresses.address_in(addresses.cells_of(images, suffix)) for suffix in ("", "_stored"))
        if count := sum(len(rows.filter(new != old)) for rows in changed):
            yield (
                f"The image has a new address in {counted(count, 'row')}. The labels still count. "
                "To have a product judged again, give it a new id."
            )


def _offer_images(tables: Iterable[pl.DataFrame]) -> Iterator[Note]:
    objects = (each for rows in tables for column in rows for each in column.drop_nulls().head(_ROWS_SAMPLED))
    for name in [name for name, is_image in addresses.address_fields(objects).items() if is_image][:1]:
        yield Note(
            f'"{name}" holds the addresses of images. To show judges the images, choose it under Settings.',
            [Advice("configure", image_field=name)],
        )
