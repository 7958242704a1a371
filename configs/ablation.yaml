# Figure 1 of the WRAP paper: does the embedding help?
extends: protocols/wrap.yaml
role: analysis
datasets: [cal500, emotions, birds, medical, langlog, enron, scene, yeast]
methods: [wrap, wrap-kernel, wrap-degenerate]
