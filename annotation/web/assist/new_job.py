"""Choosing a model and confirming what is sent."""

import streamlit as st

from annotation import (
    KEY_VARIABLE,
    LIMIT_RANGES,
    URL_VARIABLE,
    AnnotationError,
    Job,
    Limits,
    Plan,
    Project,
    check_assistant_installed,
    offered_endpoints,
)
from annotation.web import widgets
from annotation.wording import counted

_SENT, _SHOWN = "assist.sent", "assist.shown"
_REST, _NEW = "The rest of that job", "A new job"


def show(project: Project, last: Job | None) -> None:
    with widgets.errors():
        if project.settings.archived:
            widgets.notice("This project is archived, so no model can label it.")
            widgets.link("settings", "Go to Settings")
        elif offered := offered_endpoints():
            check_assistant_installed()
            _choose(project, offered, last)
        else:
            _explain_set_up()


def _explain_set_up() -> None:
    widgets.notice("No endpoint is allowed on this server, so nothing can be sent from here.")
    with st.expander("How to allow an endpoint"):
        widgets.text("Start the server with these variables. A local model needs no key.")
        st.code(f"{URL_VARIABLE}=http://127.0.0.1:8080/v1\n{KEY_VARIABLE}=…", language=None, wrap_lines=True)
    widgets.link("data", "Import labels that a model made elsewhere")


def _choose(project: Project, offered: list[str], last: Job | None) -> None:
    # After each job that this visitor starts, the form begins afresh from that job's choices.
    form = f"assist.{project.key}.{st.session_state.get(_SENT, 0)}"
    with st.container():
        plan = _rest(form, project, offered, last)
    with st.container():
        choices = None if plan else _new(form, offered, last)
    limits = _limits(form, last.limits if last else Limits())
    if choices:
        model, url, limit, judged_only = choices
        plan = project.plan_assist(model, url, limit=limit, judged_only=judged_only)
    if plan:
        _confirm(f"{form}.send.{choices}", project, plan, limits)


def _rest(form: str, project: Project, offered: list[str], last: Job | None) -> Plan | None:
    """What the last job left, unless the lead would rather start a new one."""
    if last is None or last.labelled == last.pairs or last.endpoint not in offered:
        return None
    try:
        plan = project.plan_resume()
    except AnnotationError as error:
        widgets.caption(error.message)
        return None
    if not plan.pairs:
        return None
    has_begun_new = f"{form}.model" in st.session_state
    which = st.radio("What to send", [_REST, _NEW], int(has_begun_new), key=f"{form}.which", horizontal=True)
    return plan if which == _REST else None


def _new(form: str, offered: list[str], last: Job | None) -> tuple[str, str, int | None, bool] | None:
    """The model, the endpoint, the limit on pairs, and whether to send only judged ones."""
    st.session_state.setdefault(f"{form}.limit", last.limit if last else None)
    left, middle, right = st.columns([2, 2, 1])
    url = left.selectbox(
        "Endpoint",
        offered,
        offered.index(last.endpoint) if last and last.endpoint in offered else 0,
        key=f"{form}.endpoint",
        help="The server's administrator decides which endpoints are listed.",
    )
    model = middle.text_input(
        "Model", last.model if last else "", key=f"{form}.model", placeholder="Type its name and press Enter"
    )
    # Only a field without a default can be emptied.
    limit = right.number_input(
        "Pairs at most", min_value=1, value=None, key=f"{form}.limit", placeholder="All"
    )
    judged_only = st.checkbox(
        "Only pairs that people have labelled",
        bool(last and last.judged_only),
        key=f"{form}.judged_only",
        help="Use this to test a model before you pay for the whole pool.",
    )
    return (model, url, limit, judged_only) if url in offered and model.strip() else None


def _limits(form: str, before: Limits) -> Limits:
    def ask(label: str, name: str) -> int:
        return st.number_input(label, *LIMIT_RANGES[name], int(getattr(before, name)), key=f"{form}.{name}")

    with st.expander("Limits"), st.container(horizontal=True):
        return Limits(
            ask("Requests at once", "concurrency"),
            ask("Seconds for a request", "timeout"),
            ask("Tokens for a reply", "max_tokens"),
        )


def _confirm(key: str, project: Project, plan: Plan, limits: Limits) -> None:
    """A click sends the pairs that were on screen, whatever was judged or pooled since."""
    shown = st.session_state.get(_SHOWN, {}).get(key, plan)
    st.session_state[_SHOWN] = {key: plan}
    widgets.text("\n".join(plan.sentences()))
    if not (plan.pairs and st.button(f"Send {counted(plan.pairs, 'pair')}", key=key, type="primary")):
        return
    if shown.prompt != plan.prompt:
        widgets.notice("Nothing was sent, because the prompt has just changed. Check it first.", "warning")
        return
    with st.spinner("Starting…"):
        project.start_assist(shown, limits)
    st.session_state[_SENT] = st.session_state.get(_SENT, 0) + 1
    st.rerun()
