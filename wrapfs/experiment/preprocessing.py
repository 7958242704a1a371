"""Imputation and scaling, fitted to the training rows alone."""

import numpy as np
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler

from wrapfs.arrays import Matrix
from wrapfs.experiment.schema import Scaling
from wrapfs.numerics.linalg import dense


def prepare(train: Matrix, test: Matrix, scaling: Scaling) -> tuple[Matrix, Matrix]:
    """Fill missing values with the training mean, then scale. Sparse input gives equal values."""
    if any(np.isnan(X.data if sparse.issparse(X) else X).any() for X in (train, test)):
        imputer = SimpleImputer(keep_empty_features=True)
        train, test = imputer.fit_transform(train), imputer.transform(test)
        if sparse.issparse(train):
            train, test = train.tocsr(), test.tocsr()
    if scaling == "none":
        return train, test
    if scaling == "minmax" and sparse.issparse(train) and train.min(axis=0).count_nonzero() == 0:
        scaler = MaxAbsScaler()  # the same map when every minimum is 0, and it keeps the zeros
    else:
        scaler = MinMaxScaler() if scaling == "minmax" else StandardScaler()
        train, test = dense(train), dense(test)
    return scaler.fit_transform(train), scaler.transform(test)
