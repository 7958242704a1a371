extends: protocols/wrap.yaml
datasets: [yeast]
