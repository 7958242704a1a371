"""How a data set's rows are divided into training and test rows."""
