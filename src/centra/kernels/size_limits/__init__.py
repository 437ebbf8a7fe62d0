"""The cheapest assignment within limits on cluster size."""
