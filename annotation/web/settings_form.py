"""The fields that New project and Settings share."""

from typing import Any

import streamlit as st

from annotation import MAX_GUIDELINES, ORDERS, Settings
from annotation.settings import MAX_NAME
from annotation.web.draft import FormDraft

_PROPOSED_OVERLAP = 0.2


def name(draft: FormDraft, current: str) -> str:
    return st.text_input("Name", current, max_chars=MAX_NAME, key=draft.key("Name", current))


def guidelines(draft: FormDraft, current: str) -> str:
    return st.text_area(
        "Guidelines",
        current,
        key=draft.key("Guidelines", current),
        height=260 if current else 120,
        max_chars=MAX_GUIDELINES,
        placeholder="Say what counts as an answer, with an example for each hard case.",
        help="Judges can open this plain text with one key.",
    )


def ask_evidence(draft: FormDraft, current: bool) -> bool:
    return st.toggle(
        "On a relevant grade, ask for the words that answer the query",
        current,
        key=draft.key("Asking for evidence", current),
        help="This costs the judge one more key. More labels can then be reused when the chunking changes.",
    )


def team(draft: FormDraft, current: Settings) -> dict[str, Any]:
    """judges_per_pair, overlap, tiebreak and same_judges."""
    with st.container():
        chosen = _judges_per_pair(draft, current)
    same_judges = st.toggle(
        "Keep each query with the same judges",
        current.same_judges,
        key=draft.key("Keeping the same judges", current.same_judges),
        help="One standard then applies to a whole query, as at TREC. Its pairs wait while its judges are away.",
    )
    return {**chosen, "same_judges": same_judges}


def _judges_per_pair(draft: FormDraft, current: Settings) -> dict[str, Any]:
    judges = st.number_input(
        "Judges per pair",
        1,
        100,
        current.judges_per_pair,
        key=draft.key("Judges per pair", current.judges_per_pair),
        help="With a team, choose 2. To measure agreement, it is enough that 20% of the pairs are judged twice.",
        width=220,
    )
    if judges == 1:
        return {"judges_per_pair": 1}
    share = current.overlap if current.judges_per_pair > 1 else _PROPOSED_OVERLAP
    overlap = percent(draft, "Overlap", f"Share of pairs that get {judges} judges; the others get one", share)
    tiebreak = st.checkbox(
        "Ask one more judge where they disagree",
        current.tiebreak,
        key=draft.key("Tie-break", current.tiebreak),
    )
    return {"judges_per_pair": judges, "overlap": overlap, "tiebreak": tiebreak}


def order(draft: FormDraft, current: str) -> str:
    return st.radio(
        "What do you want from the labels?",
        list(ORDERS),
        list(ORDERS).index(current),
        format_func=lambda name: ORDERS[name].question,
        key=draft.key("Order of judging", current),
        captions=[order.description for order in ORDERS.values()],
        help="This sets the order of judging. You can change it at any time, and every label is kept.",
    )


def percent(draft: FormDraft, title: str, label: str, share: float, most: int = 100) -> float:
    """A slider in whole percent. Left alone, it gives back `share` unrounded."""
    whole = round(share * 100)
    chosen = st.slider(label, 0, most, whole, format="%d%%", key=draft.key(f"{title}, in percent", whole))
    return share if chosen == whole else chosen / 100
