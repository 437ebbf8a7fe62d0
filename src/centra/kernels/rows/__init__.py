"""Passes that check, convert and scale rows before any centre is looked at."""
