extends: protocols/hifsot.yaml
datasets: [glass]
