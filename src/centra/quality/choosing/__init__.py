"""The choice of k: sweep the candidates, and see which of them beat noise."""
