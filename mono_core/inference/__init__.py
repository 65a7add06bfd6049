"""The one inference path: a planned tensor contraction, run forwards and backwards."""
