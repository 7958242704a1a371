# A first look at the data sets of the WRAP paper's Table 4, without the SVMs. Each set's own config
# finds these tasks in the cache.
extends: protocols/wrap-coarse.yaml
methods: [inherited, ridge, mlknn]
