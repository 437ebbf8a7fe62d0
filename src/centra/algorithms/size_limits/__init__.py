"""k-means with limits on each cluster's size."""
