# The methods of wrap.yaml, with WRAP's searches cut down for large data sets.
extends: wrap-coarse.yaml
methods: [inherited, br, br-kernel, ecc, rakel, mlknn, lift, lift-kernel, mlsf]
