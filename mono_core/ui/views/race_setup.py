"""Choosing learners and their settings."""

from typing import Any

import streamlit as st

from mono_core.learners.registry import LEARNERS
from mono_core.learners.restricted_gradient import log10_guaranteed_penalty
from mono_core.learners.settings import START_KINDS, Settings
from mono_core.model.network import Network
from mono_core.ui import widgets
from mono_core.ui.controls import LEARNERS_KEY

_STARTS: dict[str | None, str] = dict([(None, "automatic"), *START_KINDS.items()])


def default_field(seed: int = 0) -> list[Settings]:
    """Every learner, from the paper's random start."""
    return [Settings(learner=name, start="random", starts=1, seed=seed) for name in LEARNERS]


def race_setup(network: Network) -> list[Settings]:
    st.session_state.setdefault(LEARNERS_KEY, list(LEARNERS))
    chosen = st.pills(
        "Learners",
        list(LEARNERS),
        selection_mode="multi",
        format_func=lambda name: LEARNERS[name].title,
        key=LEARNERS_KEY,
        persist_state=widgets.KEEP,
        help="\n".join(f"- **{entry.title}**: {entry.summary}" for entry in LEARNERS.values()),
    )
    with st.expander("Advanced"):
        shared = _shared_settings()
        prior = _prior_settings() if "monotone-em" in chosen else {}
        penalty = _penalty_settings(network) if "restricted-gradient" in chosen else {}
    if len(chosen) > 1:  # alone, a learner has nobody to share a start with, and keeps its own
        shared |= {"start": shared["start"] or "random", "starts": shared["starts"] or 1}
    return [
        Settings(learner=name, **shared, **prior, **penalty) for name in LEARNERS if name in chosen
    ]


def _shared_settings() -> dict[str, Any]:
    own: dict[str, Any] = {"placeholder": "its own"}
    with widgets.row():
        settings = {
            "start": widgets.choice("Start from", "learn-start", _STARTS, width=260),
            "seed": widgets.seed_input("learn-seed"),
            "starts": widgets.number("Starts", "learn-starts", None, 1, 100, **own),
            "max_iter": widgets.number(
                "Most iterations", "learn-iterations", None, 1, 10**6, **own
            ),
            "tol": widgets.number(
                "Tolerance per row", "learn-tol", None, 0.0, 1.0, format="%g", step=1e-6, **own
            ),
            "time_limit": widgets.number("Seconds per start", "learn-time", None, 1, 86_400, **own),
            "epsilon": widgets.number(
                "Least probability ε",
                "learn-epsilon",
                None,
                0.0,
                0.2,
                format="%g",
                step=0.001,
                **own,
            ),
        }
    st.caption(
        "An empty box leaves each learner its default. Automatic: a race shares one of the "
        "paper's random starts, and a learner that runs alone uses its own starts."
    )
    return settings


def _prior_settings() -> dict[str, Any]:
    tip = "For monotone EM. 0 is maximum likelihood, and 1 suits most classes."
    return {
        "prior": widgets.number(
            "Prior strength", "learn-prior", 1.0, 0.0, 100.0, step=0.25, help=tip
        )
    }


def _penalty_settings(network: Network) -> dict[str, Any]:
    with widgets.row():
        settings: dict[str, Any] = {
            "penalty": widgets.number(
                "Penalty weight c",
                "learn-penalty",
                Settings.penalty,
                0.0,
                1e15,
                format="%g",
                step=100.0,
            ),
            "margin": widgets.number(
                "Margin β", "learn-margin", Settings.margin, 0.0, 0.5, format="%g"
            ),
            "power": widgets.number("Power p", "learn-power", Settings.power, 1.0, 9.0, step=1.0),
        }
        settings["raise_penalty"] = widgets.toggle(
            "Raise c until nothing is violated", "learn-raise", True
        )
    exponent = log10_guaranteed_penalty(network, Settings(**settings))
    st.caption(
        "For the restricted gradient. The weight that the paper proves sufficient for this "
        f"network is $c^* \\approx 10^{{{exponent:.0f}}}$, far too large to optimise with."
    )
    return settings
