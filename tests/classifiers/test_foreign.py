import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import ClassifierChain, MultiOutputClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from tests import generated
from wrapfs.classifiers.foreign import Foreign
from wrapfs.metrics.multilabel import macro_auc


@pytest.mark.filterwarnings("ignore:the classifier takes no label matrix")
@pytest.mark.parametrize("n_labels", [1, 2, 4])
@pytest.mark.parametrize(
    "estimator",
    [
        RandomForestClassifier(10, random_state=0),
        KNeighborsClassifier(),
        OneVsRestClassifier(LogisticRegression()),
        OneVsRestClassifier(SVC()),
        MultiOutputClassifier(LogisticRegression()),
        MultiOutputClassifier(SVC()),
        ClassifierChain(SVC()),
        RidgeClassifier(),
        Ridge(),
        make_pipeline(StandardScaler(), SVC()),
        GaussianNB(),
    ],
    ids=repr,
)
def test_every_layout_gives_a_score_per_label(estimator, n_labels):
    X, Y = generated.multilabel(120, labels=n_labels)
    Y = np.column_stack([np.zeros(120, int), Y, np.ones(120, int)])
    model = Foreign(estimator=estimator).fit(sparse.csr_matrix(X), Y)
    scores = model.decision_function(sparse.csr_matrix(X))
    assert macro_auc(Y, scores) > 0.85 and len(np.unique(scores[:, 1])) > 2
    assert np.mean(model.predict(X) == Y) > 0.8
    assert (scores.argmin(axis=1) == 0).all() and (scores.argmax(axis=1) == n_labels + 1).all()


def test_a_single_label_classifier_is_fitted_per_label_and_says_so():
    X, Y = generated.multilabel()
    with pytest.warns(UserWarning, match="once per label"):
        model = Foreign(estimator=LogisticRegression()).fit(X, Y)
    expected = OneVsRestClassifier(LogisticRegression()).fit(X, Y).predict_proba(X)
    assert_allclose(model.decision_function(X), expected)


class Returns(BaseEstimator):
    def __init__(self, output=None):
        self.output = output

    def fit(self, X, Y):
        return self

    def predict(self, X):
        return self.output


@pytest.mark.parametrize(
    "output, message",
    [(np.zeros((5, 60)), r"shape \(5, 60\) for 60 rows"), (-np.ones((60, 5)), "only 0 and 1")],
)
def test_output_that_cannot_be_read_is_refused(output, message):
    X, Y = generated.multilabel()
    with pytest.raises(ValueError, match=message):
        Foreign(estimator=Returns(output)).fit(X, Y).predict(X)
