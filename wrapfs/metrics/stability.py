"""The stability of feature selection, by Nogueira, Sechidis and Brown (JMLR 18, 2018)."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

import numpy as np


def stability(selections: Sequence[Collection[Hashable]], n_features: int) -> float:
    """Return 1 if all the selections are the same, and about 0 if they agree only by chance.

    It is NaN for a single selection, and for selections of every feature.
    """
    n_selections = len(selections)
    counts = Counter(feature for selection in selections for feature in selection)
    n_features = max(n_features, len(counts))  # each fold of a text has words of its own
    if n_selections < 2 or counts.total() in (0, n_selections * n_features):
        return float("nan")
    frequencies = np.array(list(counts.values())) / n_selections
    # s_f^2 = M / (M - 1) p_f (1 - p_f), which is 0 for a feature that is never selected
    variances = n_selections / (n_selections - 1) * frequencies * (1 - frequencies)
    share = frequencies.sum() / n_features
    # stability = 1 - mean(s_f^2) / (k/d (1 - k/d))
    return float(1 - variances.sum() / n_features / (share * (1 - share)))
