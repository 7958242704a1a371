# Never edit or regenerate this folder: it is what a user stored with format 1.
datasets:
  - emotions
  - {name: glass, budgets: [2, 5]}
methods:
  - {method: wrap, grid: {lambda1: [1, 5], lambda2: [0]}, params: {max_rounds: 3}, trace: true}
  - {method: mlknn, name: knn, sweep: {k: [3, 5]}, scaling: standard}
  - {class: sklearn.linear_model.Ridge, params: {alpha: 2}}
  - fisher
  - all-features
folds: 2
repeats: 1
seed: 1
stratify: true
nominal: codes
classifier: sklearn.naive_bayes.GaussianNB
role: benchmark
