"""Choosing the first centres."""
