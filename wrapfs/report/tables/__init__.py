"""Tables of scores, tests and data sets, apart from the format that they are printed in."""
