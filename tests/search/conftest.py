import os

import pytest

from quoth import QuothError


@pytest.fixture(scope="session")
def models():
    """The default models, loaded. In CI their absence is a failure."""
    try:
        from quoth.search import models

        models.embedder(), models.reranker()
    except QuothError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))
    return models
