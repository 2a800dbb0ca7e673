"""Reading and writing puzzles.

`_scan` decides which format begins at a line, and that format's parser yields each `Puzzle` as it
is written. `_parse` then reads its symbols under its rules.
"""
