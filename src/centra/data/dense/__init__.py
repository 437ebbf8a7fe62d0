"""Blocks of dense rows, and the screens that search centres for them."""
