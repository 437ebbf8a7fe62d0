"""The interactive page: its templates, styles and scripts, and the code that packs them into one file."""
