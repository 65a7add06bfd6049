"""Every limit on size and time, in one place. docs/limits.md repeats them for users."""

from dataclasses import dataclass

from mono_core.errors import InputError


@dataclass(frozen=True)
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
    draws: int = 100_000

    def check(self, name: str, amount: float, what: str, advice: str = "") -> None:
        """Refuse an amount past the limit called `name`. `what` holds a {} for the amount."""
        limit = getattr(self, name)
        if amount > limit:
            shown = f"{amount:,.0f}" if amount < 10**15 else "over 10^15"
            before, _, after = what.rpartition("{}")
            raise InputError(f"{before}{shown}{after}; the limit is {limit:,}. {advice}".strip())


LIMITS = Limits()
