"""Counting with sharing: a decision diagram of all the solutions, made a variable at a time."""
