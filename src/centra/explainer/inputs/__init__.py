"""The points to explain: a preset, or the user's own."""
