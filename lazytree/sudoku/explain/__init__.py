"""Solving as a person does, with a reason for each step."""
