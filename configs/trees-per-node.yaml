# Which selector to use at each node of a tree, on the data, budgets and folds of trees-flat.
extends: trees-flat.yaml
protocol: per-node-selection
methods:
  - {method: hier-fs, scaling: standard}
  - {method: hirr, scaling: standard}
  - {method: hifsot, scaling: standard}
  - {method: fisher, scaling: standard}
  - {method: relief, scaling: standard}
  - {method: mrmr, scaling: standard}
  - {method: rfs, scaling: standard}
  - {method: forward, scaling: standard}
  - {method: all-features, scaling: standard}
  - {method: random-features, scaling: standard}
