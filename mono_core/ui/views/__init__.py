"""The larger parts of pages, one to a file."""
