"""Every limit on size and time, in one place. docs/limits.md repeats them for users."""

import os
from dataclasses import dataclass
from math import inf

from mono_core.errors import InputError

DEMO_SWITCH = "MONOLAB_DEMO"


@dataclass
class Limits:
    file_megabytes: int = 200
    model_megabytes: int = 64
    unpacked_megabytes: int = 400
    workbook_cells: int = 20_000_000
    rows: int = 1_000_000
    columns: int = 10_000
    cells: int = 60_000_000
    nodes: int = 3_000
    states: int = 50
    table_cells: int = 262_144
    network_cells: int = 2_000_000
    ordered_rows: int = 4_096
    ordered_pairs: int = 10_000_000
    elimination_cells: int = 4_194_304
    design_cells: int = 30_000_000
    nlopt_parameters: int = 2_000
    study_fits: int = 1_000_000
    batch_fits: int = 20_000
    draws: int = 100_000
    job_seconds: float = inf
    demo: bool = False

    def follow_environment(self) -> None:
        """The switch is an environment variable so that worker processes inherit it."""
        if os.environ.get(DEMO_SWITCH, "").lower() not in ("", "0", "false"):
            vars(self).update(DEMO, demo=True)

    def check(self, name: str, amount: float, what: str, advice: str = "") -> None:
        """Refuse an amount past the limit called `name`. `what` holds a {} for the amount."""
        limit = getattr(self, name)
        if amount > limit:
            shown = f"{amount:,.0f}" if amount < 10**15 else "over 10^15"
            before, _, after = what.rpartition("{}")
            where = " in this demo" if self.demo and name in DEMO else ""
            raise InputError(
                f"{before}{shown}{after}; the limit{where} is {limit:,}. {advice}".strip()
            )


DEMO = {
    "file_megabytes": 5,
    "model_megabytes": 5,
    "unpacked_megabytes": 40,
    "workbook_cells": 1_000_000,
    "rows": 10_000,
    "columns": 500,
    "cells": 1_000_000,
    "nodes": 250,
    "table_cells": 4_096,
    "network_cells": 50_000,
    "ordered_rows": 256,
    "elimination_cells": 50_000,
    "design_cells": 2_000_000,
    "nlopt_parameters": 300,
    "study_fits": 300,
    "batch_fits": 300,
    "draws": 500,
    "job_seconds": 30,
}

LIMITS = Limits()
LIMITS.follow_environment()
