"""k-means itself, written against `Dataset` alone."""
