# The next cheapest methods after those of large-first.yaml, on the same data sets and folds.
extends: large-first.yaml
methods: [llsf, mlknn-as-published]
