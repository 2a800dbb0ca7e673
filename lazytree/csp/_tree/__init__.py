"""The tree of a problem, which is frozen: saved positions and seeds depend on it."""
