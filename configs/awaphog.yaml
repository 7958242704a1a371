extends: protocols/hifsot.yaml
datasets: [awaphog]
