"""The pages' settings that a saved workspace or a link carries."""

import streamlit as st

from mono_core.formats.workspace_file import Controls
from mono_core.learners.registry import LEARNERS

LEARNERS_KEY = "learners"
# Keys with these beginnings belong to `widgets.number`, `choice`, `tabs` and `toggle`, which
# drop a value that does not suit them. So a file can hold anything there and harm nothing.
_SAVED = (
    "lesson-",
    "learn-",
    "trace-",
    "generate-",
    "agreement-",
    "audit-",
    "adaptive-",
    "check-",
    "random-",
)


def current() -> Controls:
    state = st.session_state
    keys = [key for key in map(str, state) if key.startswith(_SAVED) or key == LEARNERS_KEY]
    return {key: state[key] for key in keys}


def restore(saved: Controls) -> None:
    for key, value in saved.items():
        if key == LEARNERS_KEY and isinstance(value, list):
            st.session_state[key] = [name for name in LEARNERS if name in value]
        elif key.startswith(_SAVED) and not isinstance(value, list):
            st.session_state[key] = value
