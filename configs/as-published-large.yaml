# as-published.yaml on the data sets of the WRAP paper's Table 4.
extends: protocols/wrap-coarse.yaml
role: analysis
methods: [rakel-as-published, mlknn-as-published]
