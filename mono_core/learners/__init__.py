"""One file per learner, one protocol, one driver."""
