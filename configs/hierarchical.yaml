# Label sets under a tree or a DAG, on the splits that the field uses: train on the training and
# validation parts, and test once. `wrapfs compare` has the published figures.
protocol: classification
role: analysis
datasets:
  - {name: cellcycle-fun, own_split: true}
  - {name: derisi-fun, own_split: true}
  - {name: eisen-fun, own_split: true}
  - {name: gasch1-fun, own_split: true}
  - {name: seq-fun, own_split: true}
  - {name: cellcycle-go, own_split: true}
  - {name: eisen-go, own_split: true}
  - {name: gasch1-go, own_split: true}
  - {name: enron-tree, own_split: true}
  - {name: diatoms, own_split: true}
  - {name: imclef07a, own_split: true}
  - {name: imclef07d, own_split: true}
methods: [wrap-auto, hmc-local, hmc-forest, prior]
duplicates: apart  # as in the papers, so a test row may repeat a training row
