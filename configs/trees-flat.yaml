# Which selector to use for a flat classifier. One rule, set before any score was seen: standardised
# features, as advised for a table of your own, and 5% to 30% of them, in three folds.
protocol: selection
role: analysis
datasets:
  - {name: dd, budgets: [5%, 10%, 20%, 30%]}
  - {name: f194-test, budgets: [5%, 10%, 20%, 30%]}
  - {name: clef, budgets: [5%, 10%, 20%, 30%]}
  - {name: glass, budgets: [5%, 10%, 20%, 30%]}
  - {name: bridges, budgets: [5%, 10%, 20%, 30%]}
methods:
  - {method: hifsot, scaling: standard}
  - {method: fisher, scaling: standard}
  - {method: relief, scaling: standard}
  - {method: mrmr, scaling: standard}
  - {method: rfs, scaling: standard}
  - {method: forward, scaling: standard}
  - {method: all-features, scaling: standard}
  - {method: random-features, scaling: standard}
folds: 3
duplicates: apart  # as in the papers, so a test row may repeat a training row
