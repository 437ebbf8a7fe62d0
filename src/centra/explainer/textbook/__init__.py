"""The listing and all that runs it.

The page carries this package and runs it in Pyodide, so it uses only the standard library and relative
imports.
"""
