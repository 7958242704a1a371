extends: protocols/wrap-large.yaml
datasets: [delicious]
