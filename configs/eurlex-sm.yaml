extends: protocols/wrap.yaml
datasets: [eurlex-sm]
