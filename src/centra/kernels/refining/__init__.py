"""The inner loops of the search for a better optimum."""
