extends: protocols/hifsot.yaml
datasets: [f194-test]
