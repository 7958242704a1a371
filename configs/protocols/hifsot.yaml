# The protocol of the HiFSOT paper (Dong and Zhao), inferred from its Fisher rows: unscaled features,
# five shuffled folds five times over, and a linear SVM on the features that each fold selects.
methods: [hifsot, fisher, relief, mrmr, rfs, all-features, random-features]
folds: 5
repeats: 5
duplicates: apart  # as in the papers, so a test row may repeat a training row
scaling: none
