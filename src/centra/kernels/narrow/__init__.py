"""The screen for few features."""
