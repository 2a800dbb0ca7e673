"""Every picture of a grid, as text or as shapes.

`_marked` says what a picture shows. `_figure` turns that into plain shapes, which `_svg` writes.
`_text` draws with characters.
"""
