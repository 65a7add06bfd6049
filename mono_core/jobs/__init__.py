"""Background work: worker processes, a fair queue, progress and Stop."""
