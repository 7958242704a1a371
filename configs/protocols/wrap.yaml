# The protocol of the WRAP paper (Yu and Zhang, IEEE TPAMI): five-fold cross-validation, with a
# nominal feature kept as one column, as its table of data sets counts them. These are all its
# methods but LFLC, whose specification was not available.
methods:
  - wrap
  - wrap-kernel
  - br
  - br-kernel
  - ecc
  - rakel
  - mlknn
  - lift
  - lift-kernel
  - mlsf
folds: 5
nominal: codes
duplicates: apart  # as in the papers, so a test row may repeat a training row
