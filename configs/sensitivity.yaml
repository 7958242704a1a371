# Figure 2 of the WRAP paper. One parameter moves, and the others keep their defaults.
extends: protocols/wrap.yaml
role: analysis
datasets: [slashdot]
methods:
  - {method: wrap, grid: {}, sweep: {alpha: [0.1, 0.3, 0.5, 0.7, 0.9, 1.0]}}
  - {method: wrap, grid: {}, sweep: {lambda1: [0, 1, 2, 4, 6, 8, 10]}}
  - {method: wrap, grid: {}, sweep: {lambda2: [0, 1, 2, 4, 6, 8, 10]}}
  - {method: wrap, grid: {}, sweep: {lambda3: [0, 0.01, 0.1, 1, 10]}}
