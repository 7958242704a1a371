extends: protocols/wrap.yaml
datasets: [bibtex]
