"""Numba code: the maths on plain arrays, with no knowledge of data sets or threads."""
