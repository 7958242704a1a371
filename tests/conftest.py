import os

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def one_blas_thread():
    """The suite runs a process per core, as the runner does."""
    import scipy.linalg  # noqa: F401  (loads the libraries that are to be limited)

    with threadpool_limits(1):
        yield


@pytest.fixture
def larger_sets():
    """Skip a test that needs the data sets which are not bundled."""
    if not os.environ.get("WRAPFS_DATA"):
        pytest.skip("WRAPFS_DATA is not set")
