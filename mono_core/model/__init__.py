"""Networks of ordinal nodes, their order, and ways to make them."""
