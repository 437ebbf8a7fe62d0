"""The screen for many features."""
