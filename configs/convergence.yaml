# Figure 3 of the WRAP paper: the objective after each round.
extends: protocols/wrap.yaml
role: analysis
datasets: [birds, cal500, emotions, medical]
methods:
  - {method: wrap, trace: true}
  - {method: wrap-kernel, trace: true}
