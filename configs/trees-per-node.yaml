# Which selector to use at each node of a tree, on the data, budgets and folds of trees-flat.
extends: trees-flat.yaml
protocol: per-node-selection
methods:
  - {method: hier-fs, scaling: standard}
  - {method: hirr, scaling: standard}
  - inherited
