extends: protocols/wrap-large.yaml
datasets: [mediamill]
