# trees-per-node on two trees that had no part in the design of forward.
extends: trees-per-node.yaml
datasets:
  - {name: diatoms, budgets: [5%, 10%, 20%, 30%]}
  - {name: imclef07d, budgets: [5%, 10%, 20%, 30%]}
