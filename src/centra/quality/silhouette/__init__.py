"""The silhouette, and the sums of distances that it rests on."""
