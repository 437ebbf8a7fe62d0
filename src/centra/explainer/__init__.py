"""The explainer: k-means step by step, as a page, a handout, an animation or a table."""

from centra.explainer.explanation import Explanation, check_output, explain

__all__ = ["Explanation", "check_output", "explain"]
