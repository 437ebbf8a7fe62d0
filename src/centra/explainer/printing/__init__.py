"""The handout and the animation, drawn by matplotlib."""
