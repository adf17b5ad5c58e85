"""Checks, which return the rows that are wrong, and watches, whose answers people care about."""

from quoth.checks.running import CheckResult, check
from quoth.checks.saving import SavedChecks, save_checks

__all__ = ["CheckResult", "SavedChecks", "check", "save_checks"]
