"""New puzzles: a solved grid, its regions or cages, and as few clues as it needs."""
