"""The functions that a learner writes, and their grading."""
