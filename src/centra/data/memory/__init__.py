"""Where working arrays live, and how much of them may be kept."""
