"""Running a study in the background, and opening one that has finished."""

from functools import cache

import pandas as pd
import streamlit as st
from loky import cpu_count

from mono_core.errors import counted, located
from mono_core.jobs.batch import Batch
from mono_core.paths import SAMPLE_DATA
from mono_core.study.estimate import cpu_seconds, duration
from mono_core.study.folder import runs_bytes
from mono_core.study.summary import read_runs
from mono_core.study.trial import run_trial
from mono_core.ui import widgets
from mono_core.ui.background import follow_batch, remembered
from mono_core.ui.views.study_design import study_designer
from mono_core.ui.views.study_results import study_results
from mono_core.ui.visit import Visit, current_visit

_STORED = SAMPLE_DATA / "studies"
_STORED_PRESETS = {"paper": "The small model", "real": "The two real tests"}


def stored_study(visit: Visit) -> None:
    name = widgets.choice("Study", "stored-study", _STORED_PRESETS)
    runs = _stored_runs(name)
    st.markdown(
        f"{len(runs):,} fits from an unfinished run of `monolab study --preset {name} "
        f"--out {name}`."
    )
    study_results(runs)


def own_study(visit: Visit) -> None:
    with st.container(border=True), widgets.reported():
        grid = study_designer(visit.workspace)
        with st.container(horizontal=True, vertical_alignment="center"):
            busy = "study" in visit.batches and visit.batches["study"].active
            if st.button("Run study", type="primary", icon=":material/play_arrow:", disabled=busy):
                visit.start_batch("study", run_trial, grid.trials(), len(grid))
                visit.memory["study-design"] = grid.design
                st.rerun()
            widgets.download("TOML", "study.toml", lambda: grid.design.toml().encode())
            guess = duration(cpu_seconds(grid) / cpu_count())
            st.markdown(f"{counted(len(grid), 'fit')}, roughly {guess} on this server.")
    if batch := visit.batches.get("study"):
        follow_batch("study", batch, _so_far)


def finished_study(visit: Visit) -> None:
    if upload := widgets.upload("The runs.csv of a study", "study-runs", ["csv"]):
        with located(upload.name):
            runs = remembered("study-runs", read_runs, upload.content)
        study_results(runs)
    else:
        st.caption(
            "`monolab study` writes one, and so does the download under a study of your own."
        )


@cache
def _stored_runs(name: str) -> pd.DataFrame:
    return read_runs((_STORED / f"{name}.csv").read_bytes())


def _so_far(batch: Batch) -> None:
    content = runs_bytes([*batch.results, *(trial.failure(why) for trial, why in batch.failures)])
    if not batch.active:
        with widgets.row():
            design = current_visit().memory["study-design"]
            widgets.download("runs.csv", "study-runs.csv", lambda: content)
            widgets.download("Its TOML", "finished-study.toml", lambda: design.toml().encode())
    study_results(read_runs(content), finished=not batch.active)
