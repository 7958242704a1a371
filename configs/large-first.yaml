# The methods that matter most, on the data sets of the WRAP paper's Table 4. The searches are those
# of protocols/wrap-large.yaml, so each set's own config finds these tasks in the cache.
extends: protocols/wrap-large.yaml
datasets: [slashdot, corel5k, bibtex, corel16k001, delicious, tmc2007-500, eurlex-sm, mediamill]
methods:
  - {method: wrap, grid: {lambda1: [1, 4, 10], lambda2: [0, 2, 10]}}
  - {method: wrap-kernel, grid: {sigma: [2, 8, 32, 128, 512]}}
  - ridge
  - mlknn
