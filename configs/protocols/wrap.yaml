# The protocol of the WRAP paper (Yu and Zhang, IEEE TPAMI): five-fold cross-validation, with a
# nominal feature kept as one column, as its table of data sets counts them.
methods:
  - wrap
  - wrap-kernel
folds: 5
nominal: codes
