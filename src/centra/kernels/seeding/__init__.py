"""Drawing rows, and finding those that a candidate seed would improve."""
