# The set-up of the Hier-FS papers (Zhao and others): rank unscaled features on dd-train, then
# cross-validate a top-down linear SVM inside dd-test. `wrapfs compare` has their figures.
protocol: per-node-selection
datasets:
  - {name: dd-test, select_on: dd-train, budgets: [10, 20, 30, 40, 47, 95]}
methods:
  - hier-fs
  - hirr
  - {method: hirr, name: hirr-par, params: {beta: 0}}
  - {method: hirr, name: hirr-sib, params: {alpha: 0}}
  - fisher
  - mrmr
  - rfs
  - all-features
folds: 10
duplicates: apart  # as in the papers, so a test row may repeat a training row
scaling: none
