"""The people on the team."""

from collections.abc import Hashable
from typing import Any

import pandas as pd
from markupsafe import Markup

from annotation.web import markup
from annotation.wording import counted, listed


def in_words(team: pd.DataFrame) -> str:
    if team.empty:
        return "Nobody is on the team yet. Invite a judge, or judge by yourself."
    at_work = team["judge"][team["state"] == "judging now"].tolist()
    now = f"{listed(at_work or ['Nobody'])} {'are' if len(at_work) > 1 else 'is'} judging now."
    return f"The team has {counted(len(team), 'member')} and {counted(team['labels'].sum(), 'label')}. {now}"


def show(team: pd.DataFrame) -> None:
    rows = (
        (
            Markup("<bdi>{}</bdi> {}").format(each["judge"], markup.muted(_status(each))),
            f"{each['labels']:,}",
            "–" if pd.isna(each["seconds"]) else f"{each['seconds']:.1f}",
            "–" if pd.isna(each["last_label_at"]) else _moment(each["last_label_at"]),
        )
        for each in team.to_dict("records")
    )
    markup.table(["Name", "Labels", "Seconds per label", "Last label (UTC)"], rows, label="The team")


def _status(person: dict[Hashable, Any]) -> str:
    return ", ".join([person["role"], person["state"], *["left out"] * person["left_out"]])


def _moment(at: pd.Timestamp) -> Markup:
    return Markup(" ").join(markup.muted(f"{at:{part}}") for part in ("%Y-%m-%d", "%H:%M"))
