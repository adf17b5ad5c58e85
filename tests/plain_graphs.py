"""Reads a view back with Neo4j's own driver, to compare it with what is expected."""

from unittest.mock import patch

from quoth.store.database import Database
from quoth.store.failures import MayNotWrite
from quoth.views.lens import Lens
from quoth.views.private import on_view
from story import by, say


def stored(driver, label):
    """A view's nodes by entity, each as (labels, properties), and its relationships, sorted.

    Nothing that differs between two equal views is left in.
    """

    def native(properties):
        def value(each):
            if isinstance(each, list):
                return [value(item) for item in each]
            return each.to_native() if hasattr(each, "to_native") else each

        hidden = ("quoth_key", "quoth_entity")
        return {key: value(properties[key]) for key in sorted(properties) if key not in hidden}

    found = driver.execute_query(
        f"MATCH (node:{label}) RETURN node.quoth_entity, labels(node), properties(node), "
        f"[(node)-[link]->(end) | [type(link), end.quoth_entity, properties(link), end:{label}]]"
    )
    nodes, relationships = {}, []
    for entity, labels, properties, links in found.records:
        assert entity not in nodes
        nodes[entity] = (sorted({*labels} - {label, "QuothPlain"}), native(properties))
        for type, end, its, inside in links:
            assert inside
            relationships.append((entity, type, end, native(its)))
    return nodes, sorted(relationships, key=repr)


def private(driver, snapshot, lens=None, **options):
    """What a question about the snapshot would be asked on."""
    return on_view(snapshot, lambda view: stored(driver, view.label), lens or Lens(), **options)


def ring(repo, size, step):
    """Make the graph a ring of `size` entities, each linked to the one `step` further on."""
    links = [say(f"e{n}", "next", f"e{(n + step) % size}") for n in range(size)]
    repo.record_many(
        [*links, *(say(f"e{n}", "cell", step) for n in range(size))], by(), complete=True
    )
    return repo.now()


def as_ring(size, step):
    nodes = {f"e{n}": ([], {"name": f"e{n}", "cell": step}) for n in range(size)}
    return nodes, sorted(
        ((f"e{n}", "next", f"e{(n + step) % size}", {}) for n in range(size)), key=repr
    )


def unable_to_write():
    """Community has no roles, so this raises the refusal that a read-only database user gets."""
    return patch.object(Database, "transaction", side_effect=MayNotWrite("read-only"))


def said(graph):
    """A stored view without its bookkeeping and prefixes."""

    def shown(properties):
        return {key: value for key, value in properties.items() if not key.startswith("quoth_")}

    def bare(name):
        return name.removeprefix("Quoth_")

    nodes, relationships = graph
    return (
        {name: ([*map(bare, labels)], shown(its)) for name, (labels, its) in nodes.items()},
        [(start, bare(type), end, shown(its)) for start, type, end, its in relationships],
    )
