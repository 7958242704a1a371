extends: protocols/wrap.yaml
datasets: [langlog]
