# The SVM baselines and the forest on the first fold of delicious. With 983 labels, five folds would take hours.
extends: protocols/wrap-coarse.yaml
datasets: [delicious]
first_folds: 1
methods: [br, br-kernel, ecc, rakel, lift, lift-kernel, mlsf, forest]
