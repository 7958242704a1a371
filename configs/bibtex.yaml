extends: protocols/wrap-large.yaml
datasets: [bibtex]
