"""Adds a query, or edits one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from annotation.advice import Advice
from annotation.corpus.queries import Query
from annotation.corpus.stored import texts
from annotation.editing.stored import queries as stored
from annotation.editing.stored import retiring, wordings
from annotation.errors import ConflictError, InputError
from annotation.folding import comparable
from annotation.formats import limits
from annotation.formats.columns import ids
from annotation.formats.columns.weights import parse_weight
from annotation.judging.stored import asking, seats
from annotation.qrels.stored import hints
from annotation.settings import clean_name
from annotation.store.transactions import ProjectStore, Transaction
from annotation.wording import quoted, storable


def named(tx: Transaction, query_id: str) -> Query:
    return stored.described(tx, stored.get(tx, query_id))


def add(
    store: ProjectStore,
    text: str,
    query_id: str | None,
    description: str | None,
    tags: Mapping[str, str] | None,
    weight: float | str | None,
) -> Query:
    """With no id, it gets the one that an import would give it."""
    values = _checked(text, description, tags, weight)
    if "text" not in values:
        raise InputError("A query needs a text.")
    if query_id is None:
        query_id = _new_id(store, values["text"])
    query = Query(_checked_id(query_id), **values)
    with store.change() as tx:
        tx.settings.require_open()
        row = stored.find(tx, query.query_id)
        if row and row.text is not None and not row.removed:
            raise _taken(named(tx, query.query_id))
        if row and row.text not in (None, query.text) and stored.described(tx, row).has_labels:
            # The row was left by an import that was undone.
            query = replace(query, wording=wordings.begin(tx, row, query))
        stored.add(tx, query, row)
        if row:
            retiring.recount(tx, query_pk=row.pk)
        if query.tags or row:
            seats.reassign(tx)
        query = named(tx, query.query_id)
    asking.plan(store)
    return query


def edit(
    store: ProjectStore,
    query_id: str,
    text: str | None,
    description: str | None,
    tags: Mapping[str, str] | None,
    weight: float | str | None,
    labels_hold: bool | None,
    seen: Query | None,
    by: str,
) -> Query:
    values, by = _checked(text, description, tags, weight), clean_name(by, "person")
    with store.change() as tx:
        tx.settings.require_open()
        row = stored.get(tx, query_id)
        before = stored.described(tx, row)
        after = replace(before, **_own_changes(values, before, seen))
        if after == before:
            return before
        # Labels that came before any text were given for the text that arrives now.
        if before.text is not None and (after.text, after.description) != (before.text, before.description):
            if labels_hold is None and before.has_labels:
                raise InputError(
                    f'Query "{before.query_id}" has labels, or has been given to judges. Say whether its labels '
                    "still hold for the new wording, for example after a typo. If they do not, "
                    "its pairs are judged again.",
                    advice=[Advice(labels_hold=True), Advice(labels_hold=False)],
                )
            returns = not before.has_labels and wordings.same_as(tx, after)
            if returns or (labels_hold is not None and not labels_hold):
                after = replace(after, wording=wordings.begin(tx, row, after))
            elif not labels_hold:
                hints.forget(tx, "query_pk", [row.pk])
        stored.replace(tx, row, after, by)
        if before.text is None or after.wording != before.wording:
            retiring.recount(tx, query_pk=row.pk)
        if after.tags != before.tags:
            seats.reassign(tx)
        after = named(tx, query_id)
    asking.plan(store)
    return after


def _own_changes(values: dict[str, Any], stored_now: Query, seen: Query | None) -> dict[str, Any]:
    """Those that differ from what their editor saw, unless someone else has changed the same meanwhile."""
    if seen is None:
        return values
    own = {name: value for name, value in values.items() if value != getattr(seen, name)}
    if both := [name for name in own if getattr(stored_now, name) not in (getattr(seen, name), own[name])]:
        raise ConflictError(
            f'Someone else has changed the {" and ".join(both)} of query "{seen.query_id}" meanwhile. '
            "Nothing was saved."
        )
    return own


def _checked(
    text: str | None, description: str | None, tags: Mapping[str, str] | None, weight: float | str | None
) -> dict[str, Any]:
    """Those that are given, as they are stored."""
    values: dict[str, Any] = {}
    if text is not None:
        values["text"] = _words(text, "text")
        if not values["text"]:
            raise InputError("A query needs a text.")
    if description is not None:
        values["description"] = _words(description, "description") or None
    if tags is not None:
        if not isinstance(tags, Mapping):
            raise InputError('Tags are names with their values, such as {"topic": "billing"}.')
        given = {_words(name, "tag"): _words(value, "tag") for name, value in tags.items()}
        if "" in given:
            raise InputError("Each tag needs a name.")
        values["tags"] = {name: value for name, value in given.items() if value}
    if weight is not None:
        values["weight"] = parse_weight(weight)
    return values


def _words(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"A query's {what} must be text, not {value!r:.60}.")
    if storable(value) != value:
        raise InputError(f"The query's {what} holds a character that cannot be stored.")
    if len(value) > limits.TEXT_CHARACTERS:
        raise InputError(f"A query's {what} may have up to {limits.TEXT_CHARACTERS:,} characters.")
    return value.strip()


def _checked_id(query_id: str) -> str:
    cleaned = _words(str(query_id), "id")
    if not 0 < len(cleaned) <= limits.ID_CHARACTERS or min(cleaned) < " ":
        raise InputError(f"A query's id needs 1 to {limits.ID_CHARACTERS} characters on one line.")
    return cleaned


def _new_id(store: ProjectStore, text: str) -> str:
    key = comparable(text)
    with store.read() as tx:
        if known := ids.KnownIds(lambda: texts.queries(tx)).id_of(key):
            raise _taken(named(tx, known), "To add a second query with this text, give it an id.")
    return ids.query_id(key)


def _taken(query: Query, otherwise: str = "Edit it, or give this one another id.") -> InputError:
    has = f'The project has query "{query.query_id}" already: {quoted([query.text or ""])}.'
    if query.retired:
        advice = [Advice("retire", query=query.query_id, undo=True)]
        return InputError(f"{has} It is retired, and can be restored.", advice=advice)
    return InputError(f"{has} {otherwise}")
