"""Filtering algorithms over bit masks, one to a file. Constraints compile to these."""
