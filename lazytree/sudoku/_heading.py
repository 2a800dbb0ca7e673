"""What is said about a puzzle, beside the puzzle itself."""

from typing import NamedTuple


class Heading(NamedTuple):
    """Each field is a user's text, and is empty if it is not known."""

    title: str = ""
    author: str = ""
    grade: str = ""


NO_HEADING = Heading()
