# False training labels, in the twelve cells that Lv and others (NeurIPS 2025) report on these sets.
# `wrapfs compare` has their figures. All four sets had a part in the design of wrap-robust.
protocol: classification
role: analysis
folds: 10
duplicates: apart  # as in the papers, so a test row may repeat a training row
datasets:
  - {name: emotions, damage: {candidates: [3, 4, 5]}}
  - {name: birds, damage: {candidates: [3, 4, 5]}}
  - {name: medical, damage: {candidates: [5, 7, 9]}}
  - {name: yeast, damage: {candidates: [7, 9, 11]}}
methods: [wrap-robust, wrap-auto, pml-ni, lsml, glocal, camel]
