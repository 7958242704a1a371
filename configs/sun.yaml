extends: protocols/hifsot.yaml
datasets: [sun]
