# wrap-auto on the data sets of the WRAP paper's Table 4. All but eurlex-sm and mediamill were open to
# its design.
extends: protocols/wrap-coarse.yaml
methods: [wrap-auto]
