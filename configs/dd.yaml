extends: protocols/hifsot.yaml
datasets: [dd]
