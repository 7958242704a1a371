# Baselines that the WRAP paper lacks, on the data sets of its Table 3 and in the same folds.
extends: protocols/wrap.yaml
datasets: [cal500, emotions, birds, medical, langlog, enron, scene, yeast]
methods: [llsf, ridge, kernel-ridge, forest]
