extends: protocols/wrap-large.yaml
datasets: [corel5k]
