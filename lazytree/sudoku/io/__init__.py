"""Reading and writing puzzles.

A file is read in three steps. `_scan` decides which format begins at a line, and that format's
parser yields each `Puzzle` as it is written. `_postscripts` hands a solution or a saved game to the
puzzle before it. `_parse` then reads each puzzle's symbols under its rules.
"""
