"""Rewrites a question so that each row also carries its claims or their rivals, in hidden columns.

Such a column holds a *trail*: lists within lists, whose leaves are entries of `quoth_claims` or of
`quoth_rivals`, or null. A MATCH adds the entries of what it matched. WITH and RETURN pass the trail
on, and where they merge rows, they collect the trails of those rows. The client flattens it.

The two have a column each, so that cutting a long list of claims never hides a dispute.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count

from quoth.model import limits
from quoth.views import layout
from quoth.views.language.absences import tests_absence
from quoth.views.language.confining import Confiner
from quoth.views.language.reads import EVERY_LABEL, EVERY_PROPERTY, Reads
from quoth.views.language.tokens import quoted, string
from quoth.views.language.tree import MATCHING, Part, Question, column, loop_parts, text_of
from quoth.views.language.vocabulary import AGGREGATES, OWN

TRAIL = f"{OWN}trail"
"""Starts the name of a hidden column. The property that it traces follows."""

_Trail = dict[str, str]
"""An expression for each property that is traced."""

_KEPT = limits.RECEIPTS + 1
"""Lists are cut to this length, one more than is given out, which shows that they were cut."""

_ITEM, _ENTRY = f"{OWN}item", f"{OWN}entry"


@dataclass
class _Scope:
    """The user's variables at some point, and expressions for the trail so far.

    `outer` variables come from around a subquery. They stay in reach, and `*` leaves them out.
    """

    variables: set[str] = field(default_factory=set)
    outer: set[str] = field(default_factory=set)
    trail: list[_Trail] = field(default_factory=list)

    @property
    def visible(self) -> set[str]:
        return self.variables | self.outer


class Tracer:
    """`text` is the rewritten question. It traces claims if asked `why`, and rivals if `disputes`.

    `followed` is false if some pattern is not traced. `complete` is false then too, and wherever
    the traced claims would not give the row, or the row rests on an absence.
    """

    def __init__(
        self,
        question: Question,
        view: str,
        timeout: float = limits.SECONDS,
        *,
        why: bool = True,
        disputes: bool = False,
    ) -> None:
        self._numbers = count()
        self._traced = [layout.CLAIMS] * why + [layout.RIVALS] * disputes
        self._reads = Reads(question.root)
        self._plain = Confiner(question, view, timeout)
        self._naming = _Naming(question, view, timeout)
        self.followed = True
        self.text, _ = self._query(question.root, TRAIL, _Scope(), call="CALL ()")
        self.complete = why and self.followed and not _needs_more(question)

    def _each(self, expression: Callable[[str], str]) -> _Trail:
        return {traced: expression(traced) for traced in self._traced}

    def _variable(self, name: str) -> _Trail:
        return self._each(lambda traced: f"{name}_{traced}")

    def _bound(self, trail: _Trail, name: str) -> str:
        """Items of a WITH or a RETURN, which `_variable` reads back."""
        return ", ".join(f"{trail[key]} AS {each}" for key, each in self._variable(name).items())

    def _listed(self, trails: list[_Trail]) -> _Trail:
        return self._each(lambda key: _list(trail[key] for trail in trails if key in trail))

    def _merged(self, trails: list[_Trail]) -> _Trail:
        """The trails of a group of rows. Each is collected apart, so what they share stays one."""

        def collected(traced: str) -> str:
            some = [trail[traced] for trail in trails if traced in trail] or ["null"]
            return _list(f"collect(DISTINCT {each})[..{_KEPT}]" for each in some)

        return self._each(collected)

    def _fresh(self) -> str:
        return f"{OWN}{next(self._numbers)}"

    def _query(self, query: Part, trail: str, around: _Scope, call: str) -> tuple[str, set[str]]:
        """A query that also returns `trail`, and its other columns.

        `call` is how a subquery sees what this query sees.
        """
        inner = self._fresh() if query.marked else trail
        texts: list[str] = []
        columns: list[str] = []
        for branch in query.children:
            scope = _Scope(outer=set(around.outer))
            first = branch.children[0]
            imports = call == "CALL" and first.kind == "with"
            scope.variables = set(around.variables) if imports else set()
            clauses = [self._clause(clause, scope) for clause in branch.children[:-1]]
            last = branch.children[-1]
            columns = columns or self._columns(last, scope)
            if call == "CALL" and not imports:
                # A WITH that is added at the very start would be taken for an import.
                clauses.insert(0, f"UNWIND [0] AS {self._fresh()}")
            texts.append(" ".join([*clauses, self._project(last, scope, inner)]))
        text = self._plain.copy(query, texts)
        if query.marked:
            # UNION would keep equal rows apart for their trails.
            lead = "WITH * " if call == "CALL" and around.variables else ""
            trails = self._bound(self._merged([self._variable(inner)]), trail)
            merged = ", ".join([*map(quoted, columns), trails])
            text = f"{lead}{call} {{ {text} }} RETURN {merged}"
        return text, set(columns)

    def _columns(self, clause: Part, scope: _Scope) -> list[str]:
        source = self._plain.question.source
        named = [column(item) or source(item) for item in clause.all("item")]
        return sorted(scope.variables - set(named)) + named if clause.one("star") else named

    def _clause(self, clause: Part, scope: _Scope) -> str:
        if clause.kind == "with":
            return self._project(clause, scope, self._fresh())
        if clause.kind == "call":
            return self._call(clause, scope)
        before = _Scope(set(scope.variables), scope.outer)
        if clause.kind == "match":
            text = self._match(clause, scope)
            return text + self._noted(self._evidence(clause.children, scope), scope)
        scope.variables |= {binding.name for binding in clause.all("binding")}
        # Before the clause, since UNWIND's variable could capture a name in the subquery.
        return self._noted(self._evidence(clause.children, before), scope) + self._plain.text(
            clause
        )

    def _noted(self, evidence: list[_Trail], scope: _Scope) -> str:
        """A clause that adds to the trail now, before later variables change what it means."""
        if not evidence:
            return ""
        scope.trail.append(self._variable(name := self._fresh()))
        return f" WITH *, {self._bound(self._listed(evidence), name)} "

    def _call(self, clause: Part, scope: _Scope) -> str:
        imports, body = clause.one("imports"), clause.children[-1]
        if imports is None:
            around, call = _Scope(variables=scope.visible), "CALL"
        else:
            named = {variable.name for variable in imports.all("variable")}
            around = _Scope(outer=scope.visible if imports.one("star") else named)
            call = f"CALL ({', '.join(map(quoted, sorted(around.outer)))})"
        text, columns = self._query(body, trail := self._fresh(), around, call)
        scope.variables |= columns
        scope.trail.append(self._variable(trail))
        head = [self._plain.question.source(imports)] if imports else []
        return self._plain.copy(clause, [*head, text])

    def _project(self, clause: Part, scope: _Scope, trail: str, keyword: str = "") -> str:
        """A WITH or a RETURN that passes the trail on. `keyword` turns the one into the other."""
        items, after = clause.all("item"), clause.all("order", "page", "where")
        before, columns = scope.visible, self._columns(clause, scope)
        carried = [*scope.trail, *self._evidence(items, scope)]
        scope.variables = set(columns)
        late = self._evidence(after, scope, lost=before - scope.visible)
        if clause.kind == "with" and not carried:
            return self._plain.text(clause) + self._noted(late, scope)
        shown = [quoted(name) for name in columns[: len(columns) - len(items)]]
        for item in items:
            alias = f" AS {self._fresh()}" if keyword and not column(item) else ""
            shown.append(self._plain.text(item) + alias)
        # Grouping by every column is DISTINCT, and keeps the trails of the rows that it merges.
        merges = clause.marked or any(map(_aggregates, items))
        shown.append(self._bound((self._merged if merges else self._listed)(carried), trail))
        scope.trail = [self._variable(trail)]
        keyword = keyword or clause.kind.upper()
        text = " ".join([keyword, ", ".join(shown), *map(self._plain.text, after)])
        if keyword == "WITH":
            return text + self._noted(late, scope)
        self.followed &= not late
        return text

    def _match(self, clause: Part, scope: _Scope) -> str:
        """A MATCH, or a pattern within an expression, whose paths and nodes all have names."""
        inner, known = [], scope.visible
        for child in clause.children:
            if child.kind == "path":
                scope.trail += (
                    {traced: expression}
                    for traced in self._traced
                    for expression in self._of_path(child, known, traced)
                )
                parts = child.walk(stop=("map", "where"))
                scope.variables |= {part.name for part in parts if part.kind == "binding"} - known
            inner.append((self._naming if child.kind == "path" else self._plain).text(child))
        return self._plain.copy(clause, inner)

    def _of_path(self, path: Part, known: set[str], traced: str) -> list[str]:
        name = quoted(self._naming.name(path))
        trail = [f"[{_ITEM} IN relationships({name}) | {_ITEM}.{traced}]"]
        if traced == layout.RIVALS:
            # With no nulls, a group's undisputed rows all have one trail, whatever their paths.
            trail = [f"[{_ENTRY} IN {trail[0]} WHERE {_ENTRY} IS NOT NULL]"]
        elif self._reads.anywhere("valid_from", "valid_to"):
            trail.append(f"[{_ITEM} IN relationships({name}) | {_ITEM}.{layout.BOUNDS}]")
        if path.bound and self._reads.indirect:
            entries = _entries(_ITEM, self._reads.indirect, traced)
            trail.append(f"[{_ITEM} IN nodes({name}) | {entries}]")
        parts = list(path.walk(stop=("map", "where")))
        groups = [part for part in parts if part.kind == "group" and part.marked]
        repeated = {part for group in groups for part in group.walk()}
        nodes = [part for part in parts if part.kind == "node"]
        for node in nodes:
            reads, variable = self._reads.of(node), quoted(self._naming.name(node))
            if reads and node in repeated:
                trail.append(f"[{_ITEM} IN {variable} | {_entries(_ITEM, reads, traced)}]")
            elif reads:
                trail.append(_entries(variable, reads, traced))
        single = [node for node in nodes if node not in repeated]
        if traced == layout.CLAIMS and not any(node.bound in known for node in single):
            found = " + ".join(
                f"size(coalesce({_entries(quoted(self._naming.name(node)), reads)}, []))"
                for node in single
                if (reads := self._reads.of(node))
            )
            trail.append(_witness(name, found or "0"))
        return trail

    def _evidence(
        self, parts: list[Part], scope: _Scope, lost: frozenset[str] | set[str] = frozenset()
    ) -> list[_Trail]:
        """Trails for the patterns and subqueries within expressions, found by running them again.

        `lost` variables were in reach of the expressions, and are not where the trails are made.
        """
        trails: list[_Trail] = []
        for part in parts:
            if not any(part.find(*MATCHING)):
                continue
            names = {each.name for each in part.find("variable", "binding")}
            if part.kind in MATCHING and names.isdisjoint(lost):
                trails += self._subquery(part, scope)
            elif part.kind == "loop" and (trail := self._loop(part, scope, names & lost)):
                trails.append(trail)
            elif part.kind in (*MATCHING, "loop") or (part.kind == "group" and part.marked):
                self.followed = False
            else:
                trails += self._evidence(part.children, scope, lost)
        return trails

    def _loop(self, loop: Part, scope: _Scope, lost: set[str]) -> _Trail | None:
        last, values, body = loop_parts(loop)
        inside = {each.name for part in body for each in part.find("variable", "binding")}
        total = loop.name == "reduce" and loop.bound in inside
        if lost or total or _aggregates(values):
            return None
        trails = self._evidence(loop.children[: -len(body) or None], scope)
        if each := self._evidence(body, _Scope(outer=scope.visible | {last.name})):
            head, inner = f"{quoted(last.name)} IN {self._plain.text(values)}", self._listed(each)
            trails.append(self._each(lambda key: f"[{head} | {self._plain.in_time(inner[key])}]"))
        return self._listed(trails)

    def _subquery(self, part: Part, around: _Scope) -> list[_Trail]:
        body = part.children[0] if part.kind == "subquery" else part
        # One match is enough to show that there is one.
        limit = 1 if part.name == "exists" else _KEPT
        trails = []
        for branch in body.children if body.kind == "query" else [body]:
            scope = _Scope(outer=around.visible)
            if branch.kind == "branch":
                text = " ".join(
                    self._project(clause, scope, self._fresh(), "WITH")
                    if clause.kind == "return"
                    else self._clause(clause, scope)
                    for clause in branch.children
                )
            else:
                matched = branch.all("path", "where")
                clause = Part("match", matched[0].start, matched[-1].end, matched)
                text = "MATCH " + self._clause(clause, scope)
                scope.trail += self._evidence(branch.children[len(matched) :], scope)
            trails.append(
                {
                    traced: f"COLLECT {{ {text} RETURN DISTINCT {trail} LIMIT {limit} }}"
                    for traced, trail in self._listed(scope.trail).items()
                }
            )
        return trails


class _Naming(Confiner):
    """Gives a variable to the paths and nodes that it was asked to name."""

    def __init__(self, question: Question, view: str, timeout: float) -> None:
        super().__init__(question, view, timeout)
        self._names: dict[Part, str] = {}

    def name(self, part: Part) -> str:
        return part.bound or self._names.setdefault(part, f"{OWN}{part.kind}{len(self._names)}")

    def variable_of(self, part: Part) -> str | None:
        return part.bound or self._names.get(part)


def _aggregates(expression: Part) -> bool:
    parts = expression.walk(stop=MATCHING)
    return any(part.kind == "function" and part.name in AGGREGATES for part in parts)


def _needs_more(question: Question) -> bool:
    """Whether a row needs more than what it matched: skipped rows, a dispute, or an absence."""
    root = question.root
    skipped = [page.children[0].name for page in root.find("page") if page.name != "limit"]
    named = {text_of(part) or part.name for part in root.find("property", "key", "literal")}
    disputes = not named.isdisjoint((layout.DISPUTED, layout.RIVALS))
    return any(rows != "0" for rows in skipped) or disputes or tests_absence(question)


def _list(expressions: Iterable[str]) -> str:
    return f"[{', '.join(expressions)}]"


def _entries(node: str, reads: set[str], traced: str = layout.CLAIMS) -> str:
    """The entries of a node's claims, or of its rivals, that are about what was read."""
    about = f"substring({_ENTRY}, {layout.ID_LENGTH})"
    every = sorted(reads & {EVERY_LABEL, EVERY_PROPERTY})
    tests = [f"{about} IN {_list(sorted(map(string, reads)))}"]
    tests += [f"{about} STARTS WITH {string(sign)}" for sign in every]
    return f"[{_ENTRY} IN {node}.{traced} WHERE {' OR '.join(tests)}]"


def _witness(path: str, found: str) -> str:
    """For a path of one node with no claim `found`, a claim that puts that node in the graph."""
    own = f"head({_ITEM}.{layout.CLAIMS})"
    linked = f"COLLECT {{ MATCH ({_ITEM})-[{_ENTRY}]-() RETURN {_ENTRY}.{layout.CLAIMS} LIMIT 1 }}"
    alone = f"length({path}) = 0 AND {found} = 0"
    return f"[{_ITEM} IN nodes({path}) WHERE {alone} | coalesce({own}, {linked})]"
