"""Gives each node the name of its entity: the same in every load, and no other node's."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from quoth.adapters.elements import NAMES, naming_property
from quoth.model.errors import InvalidInput
from quoth_loaders.formats.property_graph.entries import NodeEntry
from quoth_loaders.messages import listed, shown

EVERY_LABEL = "*"

_NAMES = (*NAMES, "uuid", "entity_id", "key", "label")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


class Key(NamedTuple):
    label: str
    properties: Sequence[str]


def keys_of(flags: Iterable[str]) -> list[Key]:
    """Several flags for one label make one key of several properties."""
    found: dict[str, list[str]] = {}
    for flag in flags:
        label, _, name = flag.partition(".") if "." in flag else (EVERY_LABEL, "", flag)
        if not (label and name):
            raise InvalidInput(f"--key {flag} needs a label and a property, as in Person.email.")
        found.setdefault(label, []).append(name)
    return [Key(*each) for each in found.items()]


class Naming:
    """`given` are the user's keys, and `sizes` counts the nodes of each label.

    `is_known` says whether the source has an entity of some name already.
    """

    def __init__(
        self,
        given: list[Key],
        constraints: Iterable[Key],
        sizes: Counter[str],
        is_known: Callable[[str], bool],
    ) -> None:
        self._given = [key for key in given if key.label != EVERY_LABEL]
        self._general = [key for key in given if key.label == EVERY_LABEL]
        # Of two constraints, one on a name is the likelier to change.
        self._constraints = sorted(
            constraints, key=lambda key: (len(key.properties), key.properties[0] in NAMES[:2], key)
        )
        self._sizes, self._is_known = sizes, is_known

    def name(self, node: NodeEntry) -> tuple[str, str]:
        """The text of a node's key, and the node's name unless another has that too."""
        key = self._key(node)
        text = " / ".join(_text(node.properties[name]) for name in key.properties)
        is_bare = len(key.properties) == 1 and not _NUMBER.fullmatch(text)
        if not is_bare and key.label != EVERY_LABEL:
            return text, f"{key.label}/{text}"
        labels = sorted(node.labels, key=lambda label: (self._sizes[label], label))
        # A node keeps its name when it gains a label, or when its namesake has gone.
        for label in labels:
            if self._is_known(name := f"{label}/{text}"):
                return text, name
        return text, text if is_bare or not labels else f"{labels[-1]}/{text}"

    def apart(self, name: str, nodes: list[tuple[NodeEntry, str]], had: set[str]) -> list[str]:
        """Names for nodes that would share one, each given with its key's text.

        Each needs a label that the others lack. `had` holds the labels that the source has given
        the entity of this name so far, and the node with one of those keeps the name.
        """
        counts = Counter(label for node, _ in nodes for label in set(node.labels))
        own = [sorted(each for each in node.labels if counts[each] == 1) for node, _ in nodes]
        if not all(own):
            raise self.alike(name, [node for node, _ in nodes])
        names = [f"{labels[0]}/{text}" for labels, (_, text) in zip(own, nodes, strict=True)]
        heirs = [index for index, labels in enumerate(own) if had.intersection(labels)]
        if heirs and name not in names:
            names[heirs[0]] = name
        return names

    def alike(self, name: str, nodes: list[NodeEntry]) -> InvalidInput:
        """The refusal of nodes that nothing tells apart."""
        labels = Counter(label for node in nodes for label in sorted(node.labels))
        label = labels.most_common(1)[0][0] if labels else EVERY_LABEL
        differing = (
            key
            for key in nodes[0].properties
            if len({repr(node.properties.get(key)) for node in nodes} - {"None"}) == len(nodes)
        )
        return InvalidInput(
            f"Several nodes{_labelled(label)} are called {shown(name)}, and would become one. Name "
            f"a property that tells them apart, as in --key {label}.{next(differing, 'PROPERTY')}. "
            "Nothing was written."
        )

    def _key(self, node: NodeEntry) -> Key:
        for key in self._given:
            if key.label in node.labels:
                if not _has(node, key):
                    lacking = " or ".join(map(shown, key.properties))
                    raise _unnamed(node, key.label, f"has no {lacking}, which is its key")
                return key
        for key in self._general:
            if _has(node, key):
                return key
        for key in self._constraints:
            if key.label in node.labels and _has(node, key):
                return key
        if name := naming_property(node.properties, _NAMES):
            return Key(EVERY_LABEL, [name])
        label = min(node.labels, default=EVERY_LABEL)
        raise _unnamed(node, label, "has no name, title or id, and no uniqueness constraint")


def _has(node: NodeEntry, key: Key) -> bool:
    return all(naming_property(node.properties, [name]) for name in key.properties)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _labelled(label: str) -> str:
    return "" if label == EVERY_LABEL else f" labelled {label}"


def _unnamed(node: NodeEntry, label: str, fault: str) -> InvalidInput:
    has = f"It has {listed(list(node.properties))}." if node.properties else "It has no property."
    leave = f", or leave them out with --without-label {label}"
    if label == EVERY_LABEL:
        leave = ". If the ids in a file never change, give --key '*.id'"
    return InvalidInput(
        f"{node.where}: a node{_labelled(label)} {fault}. {has} Say what tells such nodes apart, "
        f"with --key {label}.PROPERTY{leave}. Nothing was written."
    )
