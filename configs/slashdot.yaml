extends: protocols/wrap.yaml
datasets: [slashdot]
