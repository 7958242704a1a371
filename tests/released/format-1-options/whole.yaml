# Never edit or regenerate this folder: it is what a user stored with format 1, from generated data.
datasets:
  - {name: emotions, sample: 60}
  - {name: visits, path: generated-visits.csv, labels: [wet, warm], groups: person}
  - {name: parts, path: [generated-train.csv, generated-test.csv], labels: [wet, warm], own_split: true}
methods:
  - {method: ridge, grid: {alpha: [1, 10]}}
  - {class: sklearn.neural_network.MLPClassifier, name: hasty, params: {max_iter: 2}}  # warns
  - {class: sklearn.neighbors.KNeighborsClassifier, name: wide, params: {n_neighbors: 22}}  # fails on visits
folds: 2
per_label: true
