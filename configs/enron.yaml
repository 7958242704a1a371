extends: protocols/wrap.yaml
datasets: [enron]
