"""Runs the listing line by line, and records what each line did."""
