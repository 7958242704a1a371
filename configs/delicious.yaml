extends: protocols/wrap.yaml
datasets: [delicious]
