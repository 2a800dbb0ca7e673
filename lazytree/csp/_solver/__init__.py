"""The solver beside the tree, which is free to search in any order and to infer more."""
