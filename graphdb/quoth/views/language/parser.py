"""The grammar of the clauses that only read."""

import re
from functools import lru_cache

from quoth.model import limits
from quoth.model.errors import InvalidQuestion, LimitExceeded
from quoth.views.language.expressions import Expressions
from quoth.views.language.tree import Part, Question
from quoth.views.language.vocabulary import FORBIDDEN

_DEPTH = 100
"""How deeply the parts of a question may nest. Rewriting recurses through them."""

_CLAUSES = ("MATCH", "OPTIONAL", "UNWIND", "CALL", "WITH", "RETURN")

_FENCED = re.compile(
    r"^[ \t]*+```(?:[a-z0-9]++(?= *+\r?\n)|cypher\b)?(.*?)```[ \r]*+$",
    re.DOTALL | re.IGNORECASE | re.MULTILINE,
)


def unfenced(text: str) -> str:
    """The question within a model's reply, if that is not Cypher and has one block of code."""
    limits.check("The question", len(text), limits.QUESTION)
    if text.count("```") == 2 and (block := _FENCED.search(text)):
        try:
            parse(text)
        except InvalidQuestion:
            return block[1].strip()
    return text


@lru_cache(maxsize=256)
def parse(text: str) -> Question:
    """Raises `RefusedQuestion` for all but one query that only reads."""
    too_deep = LimitExceeded(f"The question is nested more than {_DEPTH} levels deep.")
    parser = _Parser(text)
    if parser.peek().kind == "end":
        raise InvalidQuestion("The question is empty. Try: MATCH (n) RETURN n.name LIMIT 10")
    try:
        root = parser.query()
    except RecursionError:
        raise too_deep from None
    if parser.take(";") and parser.peek().kind != "end":
        raise parser.refuse("Ask one question at a time")
    if parser.peek().kind != "end":
        raise parser.lost()
    level = [root]
    for _ in range(_DEPTH):
        level = [child for part in level for child in part.children]
    if level:
        raise too_deep
    return Question(text, parser.bare, root)


class _Parser(Expressions):
    def query(self, *, returns: bool = True) -> Part:
        start, branches, distinct = self.here, [self._branch(returns)], False
        while self.take("UNION"):
            distinct = not self.take("ALL")
            self.take("DISTINCT")
            branches.append(self._branch(returns))
        return self.part("query", start, *branches, marked=distinct)

    def subquery(self) -> Part:
        """The body of EXISTS, COUNT or COLLECT: a query, or what would follow a MATCH."""
        start, key = self.here, self.peek().key
        if (key in _CLAUSES or key in FORBIDDEN) and not self.at("=", ahead=1):
            return self.query(returns=False)
        return self.part("match", start, *self.paths(), self.where())

    def _branch(self, returns: bool) -> Part:
        start, clauses = self.here, []
        while clause := self._clause():
            clauses.append(clause)
        if not clauses or (returns and clauses[-1].kind != "return"):
            raise self.lost()
        return self.part("branch", start, *clauses)

    def _clause(self) -> Part | None:
        start, key = self.here, self.peek().key
        if key in FORBIDDEN:
            raise self.refuse(FORBIDDEN[key].format(key))
        if self.take_any("MATCH", "OPTIONAL MATCH"):
            return self.part("match", start, *self.paths(), self.where(), marked=key == "OPTIONAL")
        if self.take_any("CALL", "OPTIONAL CALL"):
            return self._call(start, optional=key == "OPTIONAL")
        if self.take("UNWIND"):
            values = self.expression()
            self.expect("AS")
            return self.part("unwind", start, values, self.named("binding"))
        if self.take_any("WITH", "RETURN"):
            distinct = self.take("DISTINCT")
            children: list[Part | None] = [*self._items()]
            while modifier := self._modifier():
                children.append(modifier)
            if key == "WITH":
                return self.part("with", start, *children, self.where(), marked=distinct)
            return self.part("return", start, *children, marked=distinct)
        return self._modifier()

    def _call(self, start: int, *, optional: bool) -> Part:
        imports, opening = None, self.here
        if self.take("("):
            names = [self.part("star", opening)] if self.take("*") else []
            while not self.take(")"):
                names.append(self.named("variable"))
                self.take(",")
            imports = self.part("imports", opening, *names)
        if not self.take("{"):
            raise self.refuse("A question cannot call a procedure", start)
        body = self.query()
        self.expect("}")
        if self.at("IN"):
            raise self.refuse("A question cannot run IN TRANSACTIONS")
        return self.part("call", start, imports, body, marked=optional)

    def _items(self) -> list[Part]:
        items: list[Part] = []
        while not items or self.take(","):
            start = self.here
            if not items and self.take("*"):
                items.append(self.part("star", start))
            else:
                value = self.expression()
                alias = self.named("binding") if self.take("AS") else None
                items.append(self.part("item", start, value, alias))
        return items

    def _modifier(self) -> Part | None:
        start, key = self.here, self.peek().key
        if self.take_any("SKIP", "OFFSET", "LIMIT"):
            return self.part("page", start, self.expression(), name=key.lower())
        if not self.take("ORDER", "BY"):
            return None
        keys: list[Part] = []
        while not keys or self.take(","):
            keys.append(self.expression())
            self.take_any("ASC", "ASCENDING", "DESC", "DESCENDING")
        return self.part("order", start, *keys)
