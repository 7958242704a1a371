# The next cheapest methods after those of large-first.yaml, on the same data sets and folds.
extends: large-first.yaml
role: analysis  # mlknn-as-published is no fair baseline
methods:
  - {method: llsf, grid: {}}  # its defaults: the search would take 28 fits a fold
  - mlknn-as-published
