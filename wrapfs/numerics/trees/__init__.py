"""A forest of trees that predict many sparse labels at once."""
