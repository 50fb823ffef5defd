"""The settings for who is asked for which pairs, and for what becomes of their labels."""

from typing import Any

import streamlit as st

from annotation import CONSENSUS_RULES, ORDERS, Settings
from annotation.web import settings_form, widgets
from annotation.web.draft import FormDraft
from annotation.wording import counted

_WIDTH = 320


def in_words(now: Settings) -> str:
    judges = counted(now.judges_per_pair, "judge")
    if now.overlap < 1:
        return f"{now.overlap * 100:g}% of the pairs get {judges}, and the others get one."
    return f"Each pair gets {judges}."


def order(draft: FormDraft, now: Settings) -> dict[str, Any]:
    new: dict[str, Any] = {"order": settings_form.order(draft, now.order)}
    with st.container():
        if ORDERS[new["order"]].works_for_a_verdict:
            new |= _verdict(draft, now)
    new["carry"] = st.toggle(
        "Carry labels to new chunks",
        now.carry,
        key=draft.key("Carrying", now.carry),
        help="A new passage needs no judge if it contains a known answer, or if all of its text was judged irrelevant.",
    )
    return new


def _verdict(draft: FormDraft, now: Settings) -> dict[str, Any]:
    return {
        "cutoff": st.number_input(
            "The k of MRR@k or nDCG@k",
            1,
            1000,
            now.cutoff,
            width=_WIDTH,
            key=draft.key("Cut-off", now.cutoff),
        ),
        "margin": st.number_input(
            "Smallest difference that matters",
            0.0,
            0.5,
            now.margin,
            0.01,
            "%g",
            width=_WIDTH,
            key=draft.key("Margin", now.margin),
            help="Two runs whose scores are closer than this count as equally good.",
        ),
        "stop_at_verdict": st.toggle(
            "Stop asking for labels once there is a verdict",
            now.stop_at_verdict,
            key=draft.key("Stopping at the verdict", now.stop_at_verdict),
        ),
    }


def judges(draft: FormDraft, now: Settings, has_labels: bool) -> dict[str, Any]:
    team = settings_form.team(draft, now)
    asks_more = team["judges_per_pair"] > now.judges_per_pair or (
        now.judges_per_pair > 1 and team.get("overlap", 0) > now.overlap
    )
    with st.container():
        if has_labels and asks_more:
            widgets.notice(
                "Pairs that are judged already will need more judges too. Until those have answered, scores turn "
                "into ranges, and verdicts may become undecided. A small share of the pairs keeps that short.",
                "warning",
            )
    return team | {
        "consensus": st.radio(
            "Where a pair's labels differ, the qrels take the",
            CONSENSUS_RULES,
            CONSENSUS_RULES.index(now.consensus),
            key=draft.key("Consensus", now.consensus),
            horizontal=True,
        ),
        "gold_rate": settings_form.percent(
            draft, "Gold", "Share of gold pairs in each judge's queue", now.gold_rate, 50
        ),
        "practice": st.number_input(
            "Practice pairs",
            0,
            100,
            now.practice,
            key=draft.key("Practice pairs", now.practice),
            help="Each judge begins with this many gold pairs, and is shown their right grades.",
            width=_WIDTH,
        ),
        "reserve_minutes": st.number_input(
            "Minutes that an idle judge keeps their pairs",
            0.01,
            10_080.0,
            now.reserve_minutes,
            1.0,
            "%g",
            width=_WIDTH,
            key=draft.key("Minutes reserved", now.reserve_minutes),
        ),
    }
