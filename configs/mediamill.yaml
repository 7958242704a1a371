extends: protocols/wrap.yaml
datasets: [mediamill]
