"""What each kind of claim may rest on. The rules keep evidence apart from interpretation."""

from collections.abc import Sequence

from quoth.model.errors import InvalidDerivation


def check(kind: str, rule: str | None, inputs: Sequence[str]) -> None:
    """Refuse a claim of this kind, given its rule and the kinds of its inputs."""
    if fault := _fault(kind, rule, inputs):
        raise InvalidDerivation(fault)


def _fault(kind: str, rule: str | None, inputs: Sequence[str]) -> str | None:
    provisional = "candidate" in inputs or "proposal" in inputs
    if kind == "atom" and inputs:
        return "An atom comes from one source, not from claims. Record a candidate or a fact."
    if kind == "atom" and rule is None:
        return "An atom must name its mapper: give it as the rule."
    if kind == "effect" and inputs.count("intent") != 1:
        return "An effect must derive from exactly one intent: the one that it tried to carry out."
    if kind == "effect" and rule is None:
        return "An effect must name the evaluator that admitted it: give it as the rule."
    if kind == "decision" and not provisional:
        return "A decision must derive from the candidates or proposals that it adjudicates."
    if inputs and rule is None:
        return "A derived claim must name its rule."
    if "system" in inputs:
        return "A claim cannot derive from a system claim."
    if "effect" in inputs:
        return (
            "An effect is not evidence. Record its result as a source with produced_by, "
            "and take an atom from that."
        )
    if kind in ("fact", "intent") and provisional and "decision" not in inputs:
        return (
            f"Candidates and proposals are provisional: this {kind} must also derive from the "
            "decision that accepted them."
        )
    if kind == "fact" and "proposal" in inputs:
        return (
            "A proposal is an action: once accepted it becomes an intent, not a fact. "
            "To record what was decided, derive the fact from the decision alone."
        )
    if kind in ("fact", "candidate") and "intent" in inputs:
        return (
            "An intent is a request, not evidence that anything happened. Derive from its result."
        )
    return None
