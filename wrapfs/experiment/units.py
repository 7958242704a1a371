"""Warn where the units of a user's columns, and not their content, may decide the results."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from wrapfs.data.dataset import Dataset
from wrapfs.data.notes import listed
from wrapfs.experiment.methods.resolve import Entrant
from wrapfs.experiment.plan import Plan
from wrapfs.protocols.preprocessing import Scaling, known_ranges

_WIDE_RATIO = 100


def unit_free_scaling(data: Dataset) -> Scaling:
    """Standardising would make sparse features dense."""
    return "minmax" if sparse.issparse(data.X) else "standard"


def unit_warnings(plan: Plan) -> Iterator[str]:
    """Catalog sets keep their papers' settings, and a `scaling` that is written out is meant."""
    for given in plan.inputs:
        data = given.data
        if given.entry.in_catalog:
            continue
        unscaled = [e.recipe.name for e in plan.entrants if _is_unscaled(e, data)]
        if unscaled and (contrast := _contrast(data)):
            yield (
                f"{data.name}: its columns differ widely in scale ({contrast}), and "
                f"{listed(unscaled)} will get them unscaled. Units may then decide the scores, "
                f"and fits may be very slow: give each 'scaling: {unit_free_scaling(data)}', or "
                "'scaling: none' to keep it so"
            )


def _is_unscaled(entrant: Entrant, data: Dataset) -> bool:
    by_default = entrant.recipe.scaling == "none" and not entrant.recipe.scaling_is_given
    return by_default and entrant.protocol.data_kind == data.target.kind


def _contrast(data: Dataset) -> str:
    ranges = known_ranges(data.X)
    varying = np.flatnonzero(ranges > 0)
    if not len(varying):
        return ""
    widest = varying[ranges[varying].argmax()]
    narrowest = varying[ranges[varying].argmin()]
    if ranges[widest] < _WIDE_RATIO * ranges[narrowest]:
        return ""
    names = data.feature_names
    return (
        f"{names[widest]!r} spans {ranges[widest]:.3g}, "
        f"and {names[narrowest]!r} spans {ranges[narrowest]:.3g}"
    )
