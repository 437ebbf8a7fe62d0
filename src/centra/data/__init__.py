"""Rows and where they live. A Block knows how to work on its rows; a Dataset knows where."""
