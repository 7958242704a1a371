# The methods of delicious.yaml that need no SVM. delicious-svms.yaml has the others.
extends: protocols/wrap-coarse.yaml
datasets: [delicious]
methods: [inherited, mlknn]
