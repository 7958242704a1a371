# ablation.yaml on the data sets of the WRAP paper's Table 4. The degenerate model searches the same
# values of lambda2 as linear WRAP.
extends: protocols/wrap-coarse.yaml
role: analysis
methods:
  - inherited
  - {method: wrap-degenerate, grid: {lambda2: [0, 2, 10]}}
