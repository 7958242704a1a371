"""Statistical comparisons: tables of numbers in, plain results out."""
