"""Explicit vectors for Numba, and what the target processor offers."""
