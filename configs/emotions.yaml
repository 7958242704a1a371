extends: protocols/wrap.yaml
datasets: [emotions]
