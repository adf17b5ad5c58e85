"""Rewrites a question so that it sees one private view, and sees it as a plain graph."""

from collections.abc import Callable, Iterable

from quoth.model import limits
from quoth.views import layout
from quoth.views.language import maps
from quoth.views.language.faults import refused
from quoth.views.language.tokens import quoted, string
from quoth.views.language.tree import Part, Question, aliases, column, loop_parts
from quoth.views.language.vocabulary import OWN

BLANK = f"{OWN}blank"
"""The value of the bookkeeping's keys in a map of all properties. Answers leave them out."""

LONG_RANGE = f"{OWN}long_range"
"""Cypher has no way to raise an error, so a range that is too long fails to read this as a date."""

OVERDUE = f"{OWN}overdue"
"""A loop that is still running when the question's time is up fails to read this as a date."""

_EACH, _KEY = f"{OWN}each", f"{OWN}key"
_OF_A_PATH = ("nodes", "relationships")
_HIDDEN = f"[{', '.join(map(string, layout.HIDDEN))}]"


class Confiner:
    """Writes parts back as text. A kind of part with a method here changes; the rest is copied."""

    def __init__(self, question: Question, view: str, timeout: float = limits.SECONDS) -> None:
        maps.check(question)
        self.question, self.view = question, view
        late = f"datetime.realtime().epochMillis - timestamp() > {round(timeout * 1000)}"
        failure = f"date('{OVERDUE}' + timestamp()) IS NULL"
        self._overdue = f"CASE WHEN {late} THEN {failure} ELSE false END"
        root = question.root
        self._columns = {
            item for branch in root.children for item in branch.children[-1].all("item")
        }
        self._streamed = {clause.children[0] for clause in root.find("unwind")}
        filters = list(root.find("where"))
        self._filtered = {part.name for where in filters for part in where.find("variable")}
        self._sought = {
            part.children[0].name
            for where in filters
            for part in where.find("property")
            if part.name == "name" and part.children
        }
        loops = root.find("loop")
        self._timed = {part for loop in loops if _may_be_long(loop) for part in loop_parts(loop)[2]}
        self._free = {node for path in self._plain_paths() for node in self._unmarked(path)}

    def text(self, part: Part) -> str:
        rewrite: Callable[[Part], str] = getattr(self, f"_{part.kind}", self.copy)
        if part not in self._timed:
            return rewrite(part)
        if part.kind == "where":
            # XOR works out both its sides, and keeps a bare pattern where a truth value is wanted.
            return f"WHERE ({self.text(part.children[0])}) XOR {self._overdue} "
        return self.in_time(rewrite(part))

    def in_time(self, value: str) -> str:
        """An expression that fails once the time is up. Neo4j itself looks only between rows."""
        return f" CASE WHEN {self._overdue} THEN null ELSE {value} END"

    def copy(self, part: Part, inner: Iterable[str] | None = None) -> str:
        """The user's own text, around the text of the part's children."""
        pieces, start, bare = [], part.start, self.question.bare
        inner = map(self.text, part.children) if inner is None else inner
        for child, text in zip(part.children, inner, strict=True):
            pieces += [bare[start : child.start], text]
            start = child.end
        return "".join(pieces) + bare[start : part.end]

    def variable_of(self, part: Part) -> str | None:
        """What to call a node or a path."""
        return part.bound

    def _plain_paths(self) -> list[Part]:
        """The paths that are chains of nodes and relationships, which Neo4j simply follows."""
        holders = self.question.root.find("match", "pattern", "comprehension")
        paths = [path for holder in holders for path in holder.all("path")]
        return [path for path in paths if not path.marked and not path.all("group", "shortest")]

    def _unmarked(self, path: Part) -> list[Part]:
        """The nodes that need no label, which would cost a read each.

        No relationship leaves a view, so one node with its label holds a whole chain inside it.
        """
        nodes = path.all("node")
        free = [
            node
            for node in nodes
            if not node.all("labels", "map", "where") and node.bound not in self._filtered
        ]
        return free if len(free) < len(nodes) else free[1:]

    def _path(self, path: Part) -> str:
        inner = [self.text(child) for child in path.children]
        elements = [child for child in path.children if child.kind != "binding"]
        first = len(inner) - len(elements)
        # A repeated group has a node at each end, even where the user wrote none.
        for index, element in enumerate(elements):
            if element.kind == "group" and element.marked:
                if index == 0 or elements[index - 1].kind != "node":
                    inner[first + index] = f"(:{self.view}) {inner[first + index]}"
                if index == len(elements) - 1:
                    inner[first + index] += f" (:{self.view})"
        name = self.variable_of(path)
        return (f" {name} = " if name and not path.bound else "") + self.copy(path, inner)

    def _node(self, node: Part) -> str:
        labels, properties = node.one("labels"), node.one("map")
        wanted = [] if node in self._free else [self.view]
        if labels:
            wanted.insert(0, f"({self._of_node(labels)})")
        keys = [key.name for key in properties.all("key")] if properties else []
        if "name" in keys or node.bound in self._sought:
            wanted.append(layout.PLAIN)  # It has the index on names.
        name = self.variable_of(node)
        head = (quoted(name) if name else "") + (":" + "&".join(wanted) if wanted else "")
        return f"({' '.join([head, *map(self.text, node.all('map', 'where'))])})"

    def _has_labels(self, part: Part) -> str:
        value, labels = part.children
        return f"({self.text(value)}:{self._of_node(labels)})"

    def _of_node(self, labels: Part) -> str:
        if wildcard := labels.one("wildcard"):
            message = "quoth cannot test for any label with %. Use size(labels(n)) > 0"
            raise refused(message, self.question.text, wildcard.start)
        return self.copy(labels)

    def _label(self, label: Part) -> str:
        return quoted(layout.stored(label.name))

    def _colon(self, colon: Part) -> str:
        return colon.name

    def _item(self, item: Part) -> str:
        text, name = self.copy(item), column(item)
        if item not in self._columns:
            return text
        if name in self.question.entities and (entity := self._entity(item.children[0])):
            return f"{entity} AS {quoted(name)}"
        # A column with no alias is named after its text, which must stay the user's.
        return text if name else f"{text} AS {quoted(self.question.source(item))}"

    def _entity(self, value: Part) -> str | None:
        """The entity's own name, for a node or its `name`: a believed name may be another."""
        root = self.question.root
        if value.kind == "property" and value.name == "name" and (base := value.one("variable")):
            return f"coalesce({quoted(base.name)}.{layout.ENTITY}, {self.text(value)})"
        nodes = {node.bound for node in root.find("node")} - aliases(root)
        if value.kind == "variable" and value.name in nodes:
            return f"{quoted(value.name)}.{layout.ENTITY}"
        return None

    def _function(self, call: Part) -> str:
        arguments = [self.text(child) for child in call.children]
        text, cut = self.copy(call, arguments), len(layout.PREFIX)
        match call.name:
            case "type":
                return f" substring({text}, {cut})"
            case "labels":
                stored = f"{_EACH} STARTS WITH {string(layout.PREFIX)}"
                return f"[{_EACH} IN {text} WHERE {stored} | substring({_EACH}, {cut})]"
            case "keys" if len(call.children) == 1:
                hidden = f"{_KEY} IN {_HIDDEN} AND {_blank(_EACH, f'{_EACH}[{_KEY}]')} = '{BLANK}'"
                shown = f"[{_KEY} IN keys({_EACH}) WHERE NOT ({hidden})]"
                return f" head([{_EACH} IN [{arguments[0]}] | {shown}])"
            case "properties" if len(call.children) == 1:
                blanked = f"{_EACH} {{.*{_blanks(_EACH, ())}}}"
                shown = f"CASE WHEN {_is_element(_EACH)} THEN {blanked} ELSE {_EACH} END"
                return f" head([{_EACH} IN [{arguments[0]}] | properties({shown})])"
            case "range" if call not in self._streamed:
                # A list is sent whole, so neither the row limit nor the timeout would stop it.
                length = f"size({_EACH}) > {limits.RANGE}"
                failure = f"date('{LONG_RANGE}' + size({_EACH})) IS NULL"
                short = f"CASE WHEN {length} THEN {failure} ELSE true END"
                return f" head([{_EACH} IN [{text}] WHERE {short}])"
        return text

    def _projection(self, projection: Part) -> str:
        named = [entry.name for entry in projection.all("property", "key")]
        blanks = _blanks(quoted(projection.children[0].name), named)
        return self.copy(
            projection,
            (
                ".*" + blanks if entry.kind == "all_properties" else self.text(entry)
                for entry in projection.children
            ),
        )


def _may_be_long(loop: Part) -> bool:
    """All but a loop that runs once through a path, which Neo4j may fold into its search."""
    _, values, body = loop_parts(loop)
    of_path = values.kind == "function" and values.name in _OF_A_PATH
    return not of_path or loop.name == "reduce" or any(any(part.find("loop")) for part in body)


def _is_element(variable: str) -> str:
    return f"({variable} IS :: NODE | RELATIONSHIP)"


def _blank(variable: str, value: str) -> str:
    """`BLANK` for the bookkeeping of a node or relationship. A user's own map keeps its value."""
    return f"CASE WHEN {_is_element(variable)} THEN '{BLANK}' ELSE coalesce({value}, '{BLANK}') END"


def _blanks(variable: str, named: Iterable[str]) -> str:
    keys = (key for key in layout.HIDDEN if key not in named)
    return "".join(f", {key}: {_blank(variable, f'{variable}.{key}')}" for key in keys)
