"""What can be imported, with a small file of each kind. The files fit together, on any scale."""

import json
from typing import NamedTuple

import streamlit as st

from annotation.web import widgets

_FORMATS = (
    "Tables can be CSV, TSV, xlsx, JSON, JSON Lines or Parquet. TREC runs, qrels and topics work too, and so do "
    "a zipped BEIR folder and a project's archive. Files may be compressed with gzip."
)
_REFUND, _PAUSE = "how do I get a refund", "can I pause an order"
_PASSAGES = {
    "p1": "Open the order and choose Refund. The money is back within five days.",
    "p2": "Choose Pause on the order. It resumes when you say so.",
    "p3": "Our shops close at six.",
}


class ExampleFile(NamedTuple):
    title: str
    about: str
    name: str
    lines: list[str]


EXAMPLES = [
    ExampleFile(
        "Pairs to judge",
        "Each row has a query and a passage. This one file is enough to start.",
        "pairs.csv",
        ["query,passage", f"{_REFUND},{_PASSAGES['p1']}", f"{_PAUSE},{_PASSAGES['p3']}"],
    ),
    ExampleFile(
        "A RAG log",
        "Each question has its retrieved passages, best first. This one file is enough too.",
        "log.jsonl",
        [
            json.dumps({"question": _REFUND, "contexts": [_PASSAGES["p1"], _PASSAGES["p3"]]}),
            json.dumps({"question": _PAUSE, "contexts": [_PASSAGES["p1"], _PASSAGES["p2"]]}),
        ],
    ),
    ExampleFile(
        "Queries",
        "These are what people search for. Import passages too.",
        "queries.csv",
        ["query_id,query", f"q1,{_REFUND}", f"q2,{_PAUSE}"],
    ),
    ExampleFile(
        "Passages",
        "These texts are searched. If you have no run, keyword search can pick the pairs.",
        "passages.csv",
        ["doc_id,passage", *(f"{doc_id},{text}" for doc_id, text in _PASSAGES.items())],
    ),
    ExampleFile(
        "A run",
        "A run is one system's ranking for each query. It uses the ids of your queries and passages.",
        "run.txt",
        ["q1 Q0 p1 1 9.5 mine", "q1 Q0 p3 2 4.1 mine", "q2 Q0 p2 1 8.2 mine", "q2 Q0 p1 2 3.3 mine"],
    ),
    ExampleFile(
        "People's labels",
        "Your team has given these labels in another tool.",
        "labels.csv",
        ["query_id,doc_id,judge,label", "q1,p1,ann,1", "q1,p3,ann,0"],
    ),
    ExampleFile(
        "Gold labels",
        "These labels are known to be right, and are used to check judges.",
        "gold.csv",
        ["query_id,doc_id,label", "q2,p3,0"],
    ),
    ExampleFile(
        "A model's labels",
        "These are compared with people's labels, and never count as people's.",
        "model-labels.csv",
        ["query_id,doc_id,label", "q1,p1,1", "q2,p1,0"],
    ),
]


def show() -> None:
    with st.expander("What you can import, with examples"):
        widgets.text(_FORMATS)
        for first in range(0, len(EXAMPLES), 2):
            for column, example in zip(st.columns(2, border=True), EXAMPLES[first : first + 2], strict=True):
                with column:
                    _card(example)


def _card(example: ExampleFile) -> None:
    with st.container(gap=None):
        st.markdown(f"**{example.title}**")
        widgets.caption(example.about)
    st.code("\n".join(example.lines[:3]), language=None, wrap_lines=True)
    st.download_button(
        example.name,
        "".join(f"{line}\n" for line in example.lines),
        example.name,
        icon=":material/download:",
        on_click="ignore",
        key=f"data.example.{example.name}",
    )
