extends: protocols/wrap.yaml
datasets: [tmc2007-500]
