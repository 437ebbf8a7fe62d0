"""Where a table lies in a text file or a sheet: its separator, its heading and its body."""
