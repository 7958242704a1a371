extends: protocols/wrap-large.yaml
datasets: [slashdot]
