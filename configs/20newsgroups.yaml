# The paper used a fifth of the rows, but does not say which, and a tree of two more nodes.
extends: protocols/hifsot.yaml
datasets:
  - {name: 20newsgroups, sample: 3769}
repeats: 1
