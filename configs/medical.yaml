extends: protocols/wrap.yaml
datasets: [medical]
