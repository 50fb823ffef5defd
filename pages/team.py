"""Who is on the team, and who judges what?"""

import streamlit as st

from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.team import assigning, invitation, members, person, waiting

project = session.lead_project()
st.title("Team")
summary = st.container()  # Filled last, so that it counts whoever was just invited.
work = waiting.find(project)

if address.views(["People", "Assignments"], clears=["person"]) == "People":
    invitation.show(project)
    if len(team := project.team()):
        members.show(team)
        person.manage(project, team)
else:
    team = project.team()
    with st.container():  # Always there, so that the form keeps its place while others work.
        waiting.show(project, work, team)
    assigning.show(project, team)

with summary:
    widgets.text(members.in_words(team))
    waiting.mention(work)
