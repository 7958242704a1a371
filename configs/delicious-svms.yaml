# The SVM baselines of delicious.yaml, on the first of its five folds. With 983 labels, all five take hours.
extends: protocols/wrap-coarse.yaml
datasets: [delicious]
first_folds: 1
methods: [br, br-kernel, ecc, rakel, lift, lift-kernel, mlsf]
