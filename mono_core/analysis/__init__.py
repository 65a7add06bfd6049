"""Questions asked of a network once it has tables."""
