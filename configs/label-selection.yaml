# The budgets are the same on every set: 10 to 50 features in steps of 10.
extends: protocols/label-selection.yaml
datasets:
  - {name: emotions, budgets: [10, 20, 30, 40, 50]}
  - {name: yeast, budgets: [10, 20, 30, 40, 50]}
  - {name: scene, budgets: [10, 20, 30, 40, 50]}
  - {name: birds, budgets: [10, 20, 30, 40, 50]}
  - {name: medical, budgets: [10, 20, 30, 40, 50]}
  - {name: enron, budgets: [10, 20, 30, 40, 50]}
  - {name: cal500, budgets: [10, 20, 30, 40, 50]}
  - {name: langlog, budgets: [10, 20, 30, 40, 50]}
  - {name: arts, budgets: [10, 20, 30, 40, 50]}
  - {name: health, budgets: [10, 20, 30, 40, 50]}
  - {name: education, budgets: [10, 20, 30, 40, 50]}
