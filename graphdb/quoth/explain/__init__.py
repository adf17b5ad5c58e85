"""Why a claim holds, what rests on it, and which layer to fix when it is wrong."""

from quoth.explain.backward import why
from quoth.explain.forward import impact
from quoth.explain.results import CitedSource, Edge, Explanation, Hidden, Impact, Node

__all__ = ["CitedSource", "Edge", "Explanation", "Hidden", "Impact", "Node", "impact", "why"]
