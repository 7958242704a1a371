# The methods of auto-text.yaml, on four data sets that had no part in wrap-auto's design.
extends: auto-text.yaml
datasets: [business, computers, flags, genbase]
