"""Give other types and roles to the columns of features that are already encoded."""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from wrapfs.arrays import Array
from wrapfs.data.columns import Column, Role, as_text, dense_column, names_of_features, stack
from wrapfs.data.features import Choices, Features, make_features, require_features, stated_types
from wrapfs.errors import InputError


def with_types(found: Features, choices: Choices) -> Features:
    """Apply `text` and `categories` to features that are already encoded."""
    stated = stated_types(found.columns, choices)
    if not stated:
        return found
    columns = []
    blocks = [found.X]
    picked: list[int] = []
    for column in found.columns:
        kind = stated.get(column.name, column.type)
        own = column.features
        if kind == "category" and column.type == "number":
            codes = _as_categories(column.name, dense_column(found.X, own[0]))
            width = sum(block.shape[1] for block in blocks)
            own = range(width, width + len(codes.names))
            blocks.append(codes.X)
            column = codes.columns[0]
        elif kind != column.type:
            raise InputError(
                f"{column.name!r} is already read as a {column.type} column; give 'text' and "
                "'categories' along with the file or the data frame"
            )
        role: Role = "feature" if column.name in stated else column.role
        start = len(picked)
        picked += own
        columns.append(column._replace(role=role, features=range(start, len(picked))))
    X = found.X
    if len(blocks) > 1:
        extended = sparse.hstack(blocks, format="csc") if sparse.issparse(X) else np.hstack(blocks)
        X = stack([extended[:, picked]])
    return found._replace(X=X, names=tuple(names_of_features(columns)), columns=tuple(columns))


def _as_categories(name: str, numbers: Array) -> Features:
    """Return the features of one column of numeric codes."""
    choices = Choices(categories=[name])
    values = np.zeros((len(numbers), 1))
    return make_features(values, [Column(name, "number")], lambda _: as_text(numbers), choices)


def with_roles(features: Features, roles: Mapping[str, Role]) -> Features:
    """Give other roles to the named columns, and so take them out of X."""
    if not roles:
        return features
    columns = []
    picked: list[int] = []
    for column in features.columns:
        if column.name in roles:
            columns.append(column._replace(role=roles[column.name], features=range(0)))
            continue
        start = len(picked)
        picked += column.features
        columns.append(column._replace(features=range(start, len(picked))))
    require_features(columns, [name for name, role in roles.items() if role == "id"])
    X = features.X if len(picked) == len(features.names) else stack([features.X[:, picked]])
    documents = {name: cells for name, cells in features.documents.items() if name not in roles}
    return Features(X, tuple(names_of_features(columns)), tuple(columns), features.notes, documents)
