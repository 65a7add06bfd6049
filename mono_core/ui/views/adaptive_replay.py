"""A whole class replayed as adaptive tests."""

import streamlit as st

from mono_core.analysis.adaptive import replay
from mono_core.analysis.wording import questions_saved
from mono_core.data.responses import Responses
from mono_core.formats.class_frames import replay_frame
from mono_core.model.network import Network
from mono_core.plots.diagnostics import replay_figure
from mono_core.ui import widgets
from mono_core.ui.background import compute, remembered
from mono_core.ui.components import chart
from mono_core.ui.navigation import link_to
from mono_core.ui.views.leaderboard import ranked
from mono_core.ui.views.needs import matched_responses
from mono_core.workspace import Workspace


def class_replay(workspace: Workspace, network: Network) -> None:
    if not (responses := matched_responses(workspace)):
        return
    patterns, seed = (
        responses.patterns,
        widgets.seed_input("adaptive-order-seed", "Seed of the order"),
    )
    adaptive = compute("replay", "Replaying", replay, network, patterns, "information", 0)
    shuffled = compute(
        "replay-random", "Replaying in random order", replay, network, patterns, "random", seed
    )
    if adaptive and shuffled:
        st.markdown(f"**{questions_saved(adaptive, shuffled)}**")
        chart(
            replay_figure(
                [("Most informative first", None, adaptive), ("Random order", None, shuffled)]
            ),
            "replay",
            "The share of people's skills whose most probable level is already what all "
            "their answers give.",
        )
        widgets.table(
            replay_frame({"adaptive": adaptive, "random": shuffled}), "replay", height=215
        )


def fit_comparison(workspace: Workspace, network: Network) -> None:
    records = {record.label: record for record in ranked(workspace.current_fits)}
    if len(records) < 2 or workspace.dataset is None:
        st.info("Race two or more learners first, best on a small training subset.")
        link_to("learn", "Go to Learn")
        return
    labels = list(records)
    # Plain EM shows what the order buys; the last in rank is often a search that was cut off.
    rival = next((label for label in labels[1:] if records[label].learner == "em"), labels[-1])
    chosen = st.multiselect("Fits", labels, [labels[0], rival], max_selections=4)
    rest = workspace.dataset.parts[1] or workspace.dataset.responses
    patterns = remembered("replayed", Responses.matched_to, rest, workspace.network).patterns
    lines = [
        (label, records[label].learner, found)
        for k, label in enumerate(chosen)
        if (
            found := compute(
                f"replay-{k}",
                "Replaying",
                replay,
                records[label].network,
                patterns,
                "information",
                0,
            )
        )
    ]
    whom = "held-out people" if workspace.dataset.parts[1] else "the people it learned from"
    left, right = st.columns(2, gap="medium")
    with left:
        note = f"The fair comparison: how well each fit predicts the unasked answers of {whom}."
        chart(replay_figure(lines, predicted=True), "fits-predicted", note)
    with right:
        note = (
            "Each fit against its own full test. An overconfident fit can settle early "
            "and be wrong."
        )
        chart(replay_figure(lines), "fits-agreement", note)
