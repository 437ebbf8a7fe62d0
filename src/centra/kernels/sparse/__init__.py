"""Sparse rows against dense centres."""
