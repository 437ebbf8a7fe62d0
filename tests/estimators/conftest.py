import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture
def one_thread():
    """For calls to scikit-learn, whose threads spin for seconds on a busy machine."""
    with threadpool_limits(1):
        yield
