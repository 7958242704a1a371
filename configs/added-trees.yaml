# The selectors on five trees that the HiFSOT paper lacks. The rule is that of trees-flat.yaml, which
# was fixed before any score was seen; the folds are five, as in the paper. Those of anuran keep each
# recording whole.
extends: trees-flat.yaml
role: benchmark
datasets:
  - {name: f194-test, budgets: [5%, 10%, 20%, 30%]}
  - {name: clef, budgets: [5%, 10%, 20%, 30%]}
  - {name: diatoms, budgets: [5%, 10%, 20%, 30%]}
  - {name: saiapr, budgets: [5%, 10%, 20%, 30%]}
  - {name: anuran, budgets: [5%, 10%, 20%, 30%]}
folds: 5
