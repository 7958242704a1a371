# trees-flat on two trees that had no part in the design of forward.
extends: trees-flat.yaml
datasets:
  - {name: diatoms, budgets: [5%, 10%, 20%, 30%]}
  - {name: imclef07d, budgets: [5%, 10%, 20%, 30%]}
