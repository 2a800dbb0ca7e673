"""Reading a 0/1 matrix, in the forms of NumPy, SciPy and pandas, without importing them."""

from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any


def ones_of(matrix: Any) -> tuple[list[list[int]], int]:
    """The columns that hold a 1 in each row, and the number of columns."""
    width = matrix.shape[-1] if hasattr(matrix, "shape") else None
    if hasattr(matrix, "itertuples"):  # a DataFrame, which would iterate over its labels
        sparse = width and all(getattr(kind, "fill_value", 1) in {0} for kind in matrix.dtypes)
        matrix = matrix.sparse.to_coo() if sparse else matrix.itertuples(index=False, name=None)
    if hasattr(matrix, "tocsr"):
        return _ones_of_sparse(matrix.tocsr(copy=True))
    ones = []
    # The rows of a numpy.matrix are matrices again.
    for index, cells in enumerate(matrix.getA() if hasattr(matrix, "getA") else matrix):
        row = cells.tolist() if hasattr(cells, "tolist") else list(cells)
        width = len(row) if width is None else width
        if len(row) != width:
            raise ValueError(f"row {index} has {len(row)} columns, and row 0 has {width}")
        _check(index, row)
        ones.append([column for column, cell in enumerate(row) if cell])
    return ones, width or 0


def column_numbers(matrix: Any, columns: Iterable[Hashable]) -> set[Any]:
    """Columns that are all labels of a DataFrame are taken as such; others are numbers already."""
    wanted, labels = set(columns), list(getattr(matrix, "columns", ()))
    if wanted <= set(labels):
        return {number for number, label in enumerate(labels) if label in wanted}
    return wanted


def _ones_of_sparse(matrix: Any) -> tuple[list[list[int]], int]:
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    columns, cells = matrix.indices.tolist(), matrix.data.tolist()
    spans = [slice(*ends) for ends in pairwise(matrix.indptr.tolist())]
    for index, span in enumerate(spans):
        _check(index, cells[span])
    return [columns[span] for span in spans], matrix.shape[-1]


def _check(index: int, cells: list[Any]) -> None:
    if not set(cells) <= {0, 1}:
        raise ValueError(f"row {index} holds something other than 0 and 1")
