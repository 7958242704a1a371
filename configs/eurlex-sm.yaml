extends: protocols/wrap-large.yaml
datasets: [eurlex-sm]
