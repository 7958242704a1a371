# The cheapest methods, without SVMs, on the data sets of the WRAP paper's Table 4.
# Each set's own config finds these tasks in the cache.
extends: protocols/wrap-coarse.yaml
methods: [inherited, ridge, mlknn]
