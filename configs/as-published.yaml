# The variants of RAkEL and ML-kNN that the WRAP paper's figures match. They are for checking that
# paper, and are not fair baselines: `compare` reads them, and `stats` only if it is given this run.
extends: protocols/wrap.yaml
role: analysis
datasets: [cal500, emotions, birds, medical, langlog, enron, scene, yeast]
methods: [rakel-as-published, mlknn-as-published]
