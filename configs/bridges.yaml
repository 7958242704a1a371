extends: protocols/hifsot.yaml
datasets: [bridges]
