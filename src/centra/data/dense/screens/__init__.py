"""The ways to search centres for dense rows, and the cost model that picks one."""
