# wrap-auto on the data sets of the WRAP paper's Table 3. All were open to its design.
extends: protocols/wrap.yaml
datasets: [cal500, emotions, birds, medical, langlog, enron, scene, yeast]
methods: [wrap-auto]
