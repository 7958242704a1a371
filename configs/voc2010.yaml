extends: protocols/hifsot.yaml
datasets: [voc2010]
