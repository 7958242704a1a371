# extra-baselines.yaml on the data sets of the WRAP paper's Table 4. delicious has configs of its own.
extends: protocols/wrap-coarse.yaml
datasets: [slashdot, corel5k, bibtex, corel16k001, tmc2007-500, eurlex-sm, mediamill]
methods:
  - {method: llsf, grid: {}}  # its defaults: the search would take 28 fits a fold
  - ridge
  - kernel-ridge
  - forest
