"""Finding a better optimum than Lloyd's."""
