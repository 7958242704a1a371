# The methods of imperfect-labels.yaml on two further sets, with missing and with false labels.
extends: imperfect-labels.yaml
folds: 5
datasets: [arts, health]
damage: {missing: [0.6], candidates: [7]}
