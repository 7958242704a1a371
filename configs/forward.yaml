# forward on the HiFSOT paper's small trees, in the folds of their own configs. All were open to its
# design.
extends: protocols/hifsot.yaml
datasets: [dd, bridges, glass]
methods: [forward]
