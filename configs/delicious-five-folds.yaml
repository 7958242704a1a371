# The methods that are quick enough for all five folds of delicious. delicious-first-fold.yaml has the others.
extends: protocols/wrap-coarse.yaml
datasets: [delicious]
methods:
  - inherited
  - mlknn
  - {method: llsf, grid: {}}  # its defaults: the search would take 28 fits a fold
  - ridge
  - kernel-ridge
