# Both WRAPs on the data sets of the paper's Table 4. The searches are subsets of the paper's: 9 of
# 121 points and 5 of 16 widths. The full ones would take hours for each fold of delicious.
extends: wrap.yaml
datasets: [slashdot, corel5k, bibtex, corel16k001, delicious, tmc2007-500, eurlex-sm, mediamill]
methods:
  - {method: wrap, grid: {lambda1: [1, 4, 10], lambda2: [0, 2, 10]}}
  - {method: wrap-kernel, grid: {sigma: [2, 8, 32, 128, 512]}}
