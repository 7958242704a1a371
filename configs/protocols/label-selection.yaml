# Every selector for label sets at its defaults, judged by ML-kNN in the folds of the WRAP paper.
protocol: multilabel-selection
methods: [forward, mim, fimf, pmu, d2f, scls, grro, mdfs, fisher, relief, rfs, all-features, random-features]
folds: 5
nominal: codes
duplicates: apart  # as in the papers, so a test row may repeat a training row
