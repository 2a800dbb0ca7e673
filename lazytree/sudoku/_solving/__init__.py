"""From a grid to a tree, an exact cover or a constraint problem, and which engine serves each."""
