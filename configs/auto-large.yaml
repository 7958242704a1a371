# wrap-auto on the data sets of the WRAP paper's Table 4. All but eurlex-sm and mediamill were open to
# its design.
extends: protocols/wrap.yaml
datasets: [slashdot, corel5k, bibtex, corel16k001, delicious, tmc2007-500, eurlex-sm, mediamill]
methods: [wrap-auto]
