"""Waits for what another thread, process or server is about to do."""

import time

import pytest


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            pytest.fail("it never happened")
        time.sleep(0.02)
