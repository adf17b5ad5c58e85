"""The grammar of expressions. Precedence is kept only as far as rewriting needs it."""

from abc import abstractmethod
from difflib import get_close_matches

from quoth.views.language.patterns import Patterns
from quoth.views.language.tree import Part
from quoth.views.language.vocabulary import FUNCTIONS, TYPE_WORDS

_COMPARISONS = ("=", "<>", "!=", "<", ">", "<=", ">=", "=~")
_COMPARING_WORDS = ("IN", "CONTAINS", "STARTS WITH", "ENDS WITH")
_NORMAL_FORMS = ("NFC", "NFD", "NFKC", "NFKD")
_TESTS = ("NULL", "NOT", "::", "TYPED", "NORMALIZED", *_NORMAL_FORMS)
_ZONES = ("WITH TIME ZONE", "WITH TIMEZONE", "WITHOUT TIME ZONE", "WITHOUT TIMEZONE")
_AFTER_A_VARIABLE = (".", ",", ":", ")", "]", "}", "AS", "IS", "IN", *_COMPARISONS)


class Expressions(Patterns):
    @abstractmethod
    def subquery(self) -> Part: ...

    def expression(self) -> Part:
        start, terms = self.here, [self._negation()]
        while self.take_any("AND", "OR", "XOR"):
            terms.append(self._negation())
        return terms[0] if len(terms) == 1 else self.part("logic", start, *terms)

    def map(self) -> Part:
        start, children = self.here, []
        self.expect("{")
        while not self.at("}"):
            children.append(self.named("key"))
            self.expect(":")
            children.append(self.expression())
            if not self.take(","):
                break
        self.expect("}")
        return self.part("map", start, *children)

    def _negation(self) -> Part:
        start = self.here
        if self.take("NOT"):
            return self.part("not", start, self._negation())
        sides = [self._arithmetic()]
        while self.take_any(*_COMPARISONS, *_COMPARING_WORDS):
            sides.append(self._arithmetic())
        return sides[0] if len(sides) == 1 else self.part("comparison", start, *sides)

    def _arithmetic(self) -> Part:
        start, terms = self.here, []
        while True:
            while self.take_any("+", "-"):
                pass
            terms.append(self._postfix())
            if not self.take_any("+", "-", "*", "/", "%", "^", "||"):
                break
        alone = len(terms) == 1 and terms[0].start == start
        return terms[0] if alone else self.part("arithmetic", start, *terms)

    def _postfix(self) -> Part:
        start, value = self.here, self._atom()
        while True:
            if self.take("."):
                name = self.named("key").name
                value = self.part("property", start, value, name=name)
            elif self.take("["):
                first = None if self.at("..") else self.expression()
                sliced = self.take("..")
                last = self.expression() if sliced and not self.at("]") else None
                self.expect("]")
                value = self.part("slice" if sliced else "subscript", start, value, first, last)
            elif test := self._test():
                value = self.part("test", start, value, name=test)
            elif self.take_any(":", "IS"):
                value = self.part("has_labels", start, value, self.labels())
            else:
                return value

    def _test(self) -> str:
        """Read IS NULL, IS NORMALIZED or a test of type, if one is next, and give its words."""
        first = self.index
        if self.at("IS") and self.peek(1).key in _TESTS:
            self.advance()
            self.take("NOT")
        elif not self.at("::"):
            return ""
        if self.take_any("::", "TYPED"):
            self._type()
        elif not self.take("NULL"):
            self.take_any(*_NORMAL_FORMS)
            self.expect("NORMALIZED")
        return " ".join(token.key for token in self.tokens[first : self.index])

    def _type(self) -> None:
        if self.peek().key not in TYPE_WORDS:
            raise self.lost()
        while self.peek().key in TYPE_WORDS or self.at("!"):
            if self.advance().key in ("LIST", "ARRAY", "ANY") and self.take("<"):
                self._type()
                self.expect(">")
            self.take_any(*_ZONES)
        if self.at("|") and self.peek(1).key in TYPE_WORDS and self._bar_joins_labels():
            self.advance()
            self._type()

    def _atom(self) -> Part:
        start, token = self.here, self.peek()
        if token.kind in ("string", "number") or token.key in ("TRUE", "FALSE", "NULL"):
            return self.part("literal", start, name=self.advance().text)
        if self.take("$"):
            name = self.advance().text if self.peek().kind == "number" else self.named("key").name
            return self.part("parameter", start, name=name)
        if self.at_pattern():
            return self.part("pattern", start, self.chain())
        if self.take("("):
            inner = self.expression()
            self.expect(")")
            return self.part("parentheses", start, inner)
        if self.at("["):
            return self._brackets()
        return self.map() if self.at("{") else self._word()

    def _word(self) -> Part:
        start, key = self.here, self.peek().key
        if self._at_case() and self.take("CASE"):
            return self._case(start)
        if key in ("EXISTS", "COUNT", "COLLECT") and self.at("{", ahead=1):
            self.index += 2
            body = self.subquery()
            self.expect("}")
            return self.part("subquery", start, body, name=key.lower())
        if self.at_shortest():
            return self.part("pattern", start, self.part("path", start, self.shortest()))
        if key in ("ALL", "ANY", "NONE", "SINGLE", "REDUCE") and self.at("(", ahead=1):
            return self._loop()
        length = 1
        while self.at(".", ahead=length) and self.peek(length + 1).is_name:
            length += 2
        if self.peek().is_name and self.at("(", ahead=length):
            return self._function(length)
        variable = self.named("variable")
        return self._projection(variable) if self.at("{") else variable

    def _at_case(self) -> bool:
        """Whether a CASE expression starts here, and not a variable called `case`."""
        if not self.at("CASE") or self.peek(1).key in _AFTER_A_VARIABLE:
            return False
        return any(self.tokens[at].key == "WHEN" for at in range(self.index, len(self.tokens)))

    def _function(self, length: int) -> Part:
        start, arguments = self.here, []
        called = "".join(self.advance().name for _ in range(length))
        if not called.isascii() or (name := called.lower()) not in FUNCTIONS:
            near = get_close_matches(called.lower(), FUNCTIONS, 1, 0.75)
            advice = f"Did you mean {near[0]}()?" if near else "Only Neo4j's own are allowed"
            raise self.refuse(f"A question cannot call the function {called}(). {advice}", start)
        self.expect("(")
        self.take("ALL" if self._at_all_values() else "DISTINCT")
        if name == "trim":
            self.take_any("BOTH", "LEADING", "TRAILING")
            self.take("FROM")
        while not (self.at(")") or (name == "count" and self.take("*"))):
            arguments.append(self.expression())
            if not (self.take(",") or (name == "trim" and self.take("FROM"))):
                break
        self.expect(")")
        return self.part("function", start, *arguments, name=name)

    def _at_all_values(self) -> bool:
        """Whether this is the ALL of `count(ALL x)`, and neither a variable nor `all(x IN ...)`."""
        after = self.peek(1)
        if not self.at("ALL") or after.key in (*_AFTER_A_VARIABLE, "AND", "OR", "XOR"):
            return False
        if after.key == "(":
            return not self.at("IN", ahead=3)
        return after.kind != "symbol" or after.key == "$"

    def _loop(self) -> Part:
        start, name = self.here, self.advance().key.lower()
        self.expect("(")
        children: list[Part | None] = []
        if name == "reduce":
            children.append(self.named("binding"))
            self.expect("=")
            children.append(self.expression())
            self.expect(",")
        children.append(self.named("binding"))
        self.expect("IN")
        children += [self.expression(), self.expression() if self.take("|") else self.where()]
        self.expect(")")
        return self.part("loop", start, *children, name=name)

    def _brackets(self) -> Part:
        """A list, a list comprehension or a pattern comprehension."""
        start, bracket = self.here, self.index
        inside = self.tokens[bracket + 1 : self.advance().partner]
        keys = {token.key for token in inside if token.within == bracket}
        named = 2 * (self.peek().is_name and self.at("=", ahead=1))
        if "|" in keys and self.at_pattern(named):
            return self.part("comprehension", start, self.chain(), *self._filter_and_map(bracket))
        if self.peek().is_name and self.at("IN", ahead=1) and (keys & {"|"} or "," not in keys):
            binding = self.named("binding")
            self.advance()
            return self.part(
                "loop", start, binding, self.expression(), *self._filter_and_map(bracket)
            )
        items = [] if self.at("]") else [self.expression()]
        while self.take(","):
            items.append(self.expression())
        self.expect("]")
        return self.part("list", start, *items)

    def _filter_and_map(self, bracket: int) -> tuple[Part | None, Part | None]:
        self.awaiting_bar.add(bracket)
        where = self.where()
        self.awaiting_bar.remove(bracket)
        value = self.expression() if self.take("|") else None
        self.expect("]")
        return where, value

    def _projection(self, variable: Part) -> Part:
        entries = []
        self.expect("{")
        while not self.at("}"):
            start = self.here
            if self.take(".", "*"):
                entries.append(self.part("all_properties", start))
            elif self.take("."):
                entries.append(self.part("property", start, name=self.named("key").name))
            elif self.at(":", ahead=1):
                entries.append(self.named("key"))
                self.advance()
                entries.append(self.expression())
            else:
                entries.append(self.named("variable"))
            if not self.take(","):
                break
        self.expect("}")
        return self.part("projection", variable.start, variable, *entries)

    def _case(self, start: int) -> Part:
        """The value after CASE, if there is one, is the first child, and the part is marked."""
        subject = None if self.at("WHEN") else self.expression()
        children = [subject]
        while self.take("WHEN"):
            while True:
                at = self.here
                if test := self._test():
                    children.append(self.part("when", at, name=test))
                else:
                    self.take_any(*_COMPARISONS, "STARTS WITH", "ENDS WITH")
                    sign = " ".join(self.bare[at : self.here].upper().split()) or "="
                    children.append(self.part("when", at, self.expression(), name=sign))
                if not self.take(","):
                    break
            self.expect("THEN")
            children.append(self.expression())
        if self.take("ELSE"):
            children.append(self.expression())
        self.expect("END")
        return self.part("case", start, *children, marked=subject is not None)
