extends: protocols/wrap.yaml
datasets: [cal500]
