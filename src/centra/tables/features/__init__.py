"""From a table's columns to the points to cluster; `training.prepare` runs the steps in order."""
