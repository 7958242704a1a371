# As label-selection.yaml, on two sets that had no part in the design of `forward`.
extends: protocols/label-selection.yaml
datasets:
  - {name: business, budgets: [10, 20, 30, 40, 50]}
  - {name: computers, budgets: [10, 20, 30, 40, 50]}
