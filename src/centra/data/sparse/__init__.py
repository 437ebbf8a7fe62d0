"""Blocks of a SciPy sparse matrix. The centres are dense."""
