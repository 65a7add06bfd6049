import streamlit as st

from mono_core.ui import widgets
from mono_core.ui.views.leaderboard import leaderboard
from mono_core.ui.views.needs import matched_responses
from mono_core.ui.views.race_setup import race_setup
from mono_core.ui.views.race_view import race_view
from mono_core.ui.visit import current_visit

visit = current_visit()
widgets.heading("Learn", "Race learners from the same start, and see which tables hold up.")
if matched_responses(visit.workspace):
    field = race_setup(visit.workspace.network)
    race = visit.race if visit.race and visit.race.active else None
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            "Run", type="primary", icon=":material/play_arrow:", disabled=bool(race or not field)
        ):
            visit.start_race(field)
            st.rerun()
        tip = "Each learner keeps its best tables so far."
        if st.button("Stop", icon=":material/stop:", disabled=not race, help=tip) and race:
            race.stop()
        st.space("stretch")
        by_time = widgets.tabs("trace-axis", "Iterations", "Seconds") == "Seconds"
        zoom = widgets.toggle("Zoom to the finish", "trace-zoom", True)
    race_view(visit, by_time, zoom)
    leaderboard(visit.workspace)
