"""Networks in other tools' formats. `convert.py` is the way in."""
