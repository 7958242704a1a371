extends: protocols/wrap.yaml
datasets: [scene]
