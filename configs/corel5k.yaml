extends: protocols/wrap.yaml
datasets: [corel5k]
