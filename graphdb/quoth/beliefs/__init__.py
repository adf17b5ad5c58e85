"""What a graph holds to be true, and the decisions that shape it: aliases and preferences.

Beliefs are stored nowhere. They are a function of a snapshot's claims, aliases, verdicts and
preferences.
"""

from quoth.beliefs.aliasing import (
    add_alias,
    add_aliases,
    aliases,
    canonical,
    distinctions,
    distinguish,
    remove_alias,
    spellings,
)
from quoth.beliefs.assessing import assess
from quoth.beliefs.listing import beliefs, incoming
from quoth.beliefs.preferring import prefer, preferences, withdraw_preference
from quoth.beliefs.suggesting import apply_suggestions, suggest_aliases
from quoth.beliefs.types import misfits
from quoth.beliefs.values import (
    Alias,
    Assessment,
    Belief,
    Distinction,
    Misfit,
    Preference,
    Rival,
    Suggestion,
)
from quoth.beliefs.verdicts import judged_wrong, marked

__all__ = [
    "Alias",
    "Assessment",
    "Belief",
    "Distinction",
    "Misfit",
    "Preference",
    "Rival",
    "Suggestion",
    "add_alias",
    "add_aliases",
    "aliases",
    "apply_suggestions",
    "assess",
    "beliefs",
    "canonical",
    "distinctions",
    "distinguish",
    "incoming",
    "judged_wrong",
    "marked",
    "misfits",
    "prefer",
    "preferences",
    "remove_alias",
    "spellings",
    "suggest_aliases",
    "withdraw_preference",
]
