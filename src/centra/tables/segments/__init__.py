"""Find and describe the segments of a table (`segmenting`), and place new rows in them (`predicting`)."""
