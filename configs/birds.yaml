extends: protocols/wrap.yaml
datasets: [birds]
