import pytest

from tests.review.evening import Evening


@pytest.fixture
def play(tmp_path):
    evenings = []

    def start(tokens, **keys):
        evenings.append(Evening(tmp_path, tokens, **keys))
        return evenings[-1]

    yield start
    for evening in evenings:
        evening.table.journal.close()
