# forward on the sample of 20newsgroups.yaml, which was open to its design.
extends: 20newsgroups.yaml
methods: [forward]
