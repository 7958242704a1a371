extends: protocols/hifsot.yaml
datasets: [clef]
