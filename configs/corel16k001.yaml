extends: protocols/wrap-large.yaml
datasets: [corel16k001]
