"""Team: who judges what, and their way in."""

import streamlit as st

from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.team import assigning, invitation, members, person, waiting

project = session.lead_project()
st.title("Team")
invitation.show(project)

team = project.team()
if team.empty:
    widgets.notice("Nobody is on the team yet. Invite a judge above, or judge by yourself.")
    st.stop()

members.show(team)
with st.container():
    waiting.show(project, team)
with st.container():
    assigning.show(project, team)
person.manage(project, team)
