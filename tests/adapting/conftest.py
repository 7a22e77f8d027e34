import pytest


@pytest.fixture(autouse=True)
def few_behavioural_tests(monkeypatch):
    monkeypatch.setattr("dqi_core.behaviour.generating.PER_TEST", 3)
