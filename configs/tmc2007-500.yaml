extends: protocols/wrap-large.yaml
datasets: [tmc2007-500]
