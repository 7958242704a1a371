# Never edit or regenerate this folder: it is what a user stored with format 1.
datasets: [{name: glass, budgets: [2, 5]}]
methods: [fisher, all-features]
folds: 3
first_folds: 1
