"""From the arrays, sparse matrices and data frames that users hold to those of a Dataset."""
