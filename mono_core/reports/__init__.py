"""Work to take away: a script, a workbook and a printable report."""
