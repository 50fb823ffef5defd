"""Who is on the team, and who judges what?"""

import streamlit as st

from annotation.web import address, widgets
from annotation.web.auth import session
from annotation.web.team import assigning, invitation, members, person, waiting

project = session.lead_project()
st.title("Team")
team = project.team()
work = waiting.find(project)
widgets.text(members.in_words(team))
with st.container():  # Always there, so that the views keep their place while others work.
    waiting.mention(work)

if address.views(["People", "Assignments"], clears=["person"]) == "People":
    invitation.show(project)
    team = project.team()  # With whoever was just invited.
    if len(team):
        members.show(team)
        person.manage(project, team)
else:
    with st.container():
        waiting.show(project, work, team)
    assigning.show(project, team)
