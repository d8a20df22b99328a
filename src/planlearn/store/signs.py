"""A bit for each number of a vector. The more bits two vectors share, the smaller their angle, so
these can choose which vectors are worth comparing in full, from a 32nd of the bytes."""

import numpy as np
from numpy.typing import NDArray

Signs = NDArray[np.uint64]
Rows = NDArray[np.intp]


def signs_of(vectors: NDArray[np.float32]) -> Signs:
    """A row for each vector. Many are searched fastest in Fortran order."""
    bits = np.packbits(vectors > 0, axis=1)
    padded = np.zeros((len(bits), bits.shape[1] + -bits.shape[1] % 8), np.uint8)
    padded[:, : bits.shape[1]] = bits
    return padded.view(np.uint64)


def shortlist(signs: Signs, query: NDArray[np.float32], rows: Rows, size: int) -> Rows:
    """So many of these rows: those that are likeliest to be near the query."""
    if len(rows) <= size:
        return rows
    apart = np.zeros(len(signs), np.uint16)
    for column, word in zip(signs.T, signs_of(query[None])[0], strict=True):
        apart += np.bitwise_count(column ^ word)
    apart = apart[rows]
    # Several times quicker than `argpartition`, which has no vector code for such small numbers.
    near = np.flatnonzero(apart <= np.partition(apart, size)[size])
    return rows[near[np.argsort(apart[near], kind="stable")[:size]]]
