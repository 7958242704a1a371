extends: protocols/wrap.yaml
datasets: [corel16k001]
