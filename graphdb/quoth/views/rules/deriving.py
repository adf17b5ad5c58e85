"""`derive`: runs a file of rules, each as a complete load."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from os import PathLike

from quoth.format.encoding import shown
from quoth.forwarding import forwarded
from quoth.ledger import Load, Reader, Repository, load, reader_of
from quoth.model import limits
from quoth.model.errors import InvalidInput, NotFound, QuothError, SchemaViolation
from quoth.model.load import Report, RowsRejected
from quoth.model.provenance import Provenance, Source
from quoth.model.schema import Schema
from quoth.model.statement import IS_A
from quoth.places import take_place
from quoth.views.files import opened
from quoth.views.language.tree import Question, column
from quoth.views.moving import Progress
from quoth.views.private import Ready, on_view
from quoth.views.questions.answers import Answer
from quoth.views.questions.asking import Asking, lens_for
from quoth.views.rules.conclusions import Conclusions, name_entities
from quoth.views.rules.files import KINDS, Rule, read_rules


class Derived(Report):
    """What one `rule` of a `file` did. It has been `removed` if it is no longer in the file."""

    file: str
    rule: str
    removed: bool = False


@forwarded
def derive(
    repo: Repository,
    rules: str | PathLike[str] | Source,
    *,
    source: str | None = None,
    schema_version: str | None = None,
    run: str | None = None,
    agent: str | None = None,
    timeout: float = limits.RULE_SECONDS,
    confined: bool = False,
    progress: Progress | None = None,
) -> list[Derived]:
    """Run the rules in a file, or in a source's text, in order. Gives a report for each.

    A rule's rows become claims that derive from the rows' receipts, and what it concluded before
    and no longer does is retracted. So is all that came of a rule that has left the file, which is
    known by its name or by `source`. Every rule is checked before any is run.

    With no `schema_version`, an object that is text or a node is an entity, and any other is the
    one value of its subject. `confined` is as for `query`.
    """
    file, place = opened(rules, source)
    asking = Asking(why=True, limit=limits.RULE_ROWS, timeout=timeout, confined=confined)
    work = _Derivation(repo, file, _schema(repo, schema_version), asking, progress)
    questions = {rule: work.check(rule) for rule in read_rules(file)}
    names = [rule.name for rule in questions]
    earlier = _rules_with_claims(reader_of(repo.now()), file.name)
    removed = sorted(earlier.difference(names))
    if not names and not removed:
        raise InvalidInput(f"{file.name} holds no rule. One starts with a line: // rule: NAME")
    news = take_place(reader_of(repo.now()), file, place, named=source is not None)
    with repo.run(run, name=f"derive {file.name}", agent=agent) as running:
        if news:
            load(repo, (), Load(notes=[at.note(running.id) for at in news]))
        reports = [work.withdraw(name) for name in removed]
        for index, (rule, question) in enumerate(questions.items()):
            reports.append(work.apply(rule, question, frozenset(names[:index])))
        running.outputs = {
            outcome: total
            for outcome in ("created", "superseded", "retracted", "unchanged", "suppressed")
            if (total := sum(getattr(report, outcome) for report in reports))
        }
    return reports


def _rules_with_claims(reader: Reader, source: str) -> set[str]:
    """The rules of a file that have an active claim."""
    rows = reader.rows("questions/rules", source=source, ids=bool(reader.held))
    if not (held := reader.held):
        return {row["rule"] for row in rows}
    rules = {id: row["rule"] for row in rows for id in row["ids"]}
    for new in held.claims("source", [source]):
        if (rule := new.content.get("rule")) and rule == new.change.by.extractor:
            rules[new.change.id] = rule
    return {rules[id] for id in rules.keys() - held.acting_on(rules).keys()}


def _bad_rows(error: RowsRejected) -> str:
    """A load's own message gives lines of a file and flags, which a rule's rows do not have."""
    faults = dict.fromkeys(
        row.message.replace(f"has another at {row.where}", "the rule gives it several")
        for row in error.rejections
    )
    return "\n".join(["Some of its rows cannot be recorded.", *islice(faults, 5)])


def _schema(repo: Repository, version: str | None) -> Schema | None:
    if version is None:
        return None
    for schema in repo.now().schemas():
        if schema.version == version:
            return schema
    raise NotFound(f"There is no schema {shown(version)}. `quoth schema list` gives those defined.")


@dataclass
class _Derivation:
    repo: Repository
    file: Source
    schema: Schema | None
    asking: Asking
    progress: Progress | None

    def check(self, rule: Rule) -> Question:
        """A rule's question, once all is known to be right that can be known without running it."""
        with self._placed(rule, "Nothing was written."):
            Provenance(extractor=rule.name)
            question = self.asking.understand(self.repo.now(), rule.cypher, compile=True)
            last = question.root.children[0].children[-1]
            columns = [column(item) for item in last.all("item")]
            if "subject" not in columns or None in columns or last.one("star"):
                raise InvalidInput(
                    "It must name each column, and one of them subject, as in: "
                    "RETURN a.name AS subject, b.name AS object."
                )
            declared = self.schema and self.schema.predicate(rule.predicate)
            if self.schema and not declared:
                version = self.schema.version
                raise SchemaViolation(f"{shown(rule.predicate)} is not in schema {version}.")
        links = not declared or declared.object == "entity"
        return replace(question, entities=frozenset(["subject", "object"][: 1 + links]))

    def apply(self, rule: Rule, question: Question, earlier: frozenset[str]) -> Derived:
        """Run a rule, which sees of this file's claims only those of the `earlier` rules."""
        with self._placed(rule, "What the rules before it wrote stays." if earlier else ""):
            seen = replace(lens_for(question, None), without=(self.file.name, earlier))
            ask = partial(self._answer, rule, question)
            answer = on_view(self.repo.now(), ask, seen, progress=self.progress)
            where = f"{self.file.name}:{rule.line}"
            found = Conclusions(rule, answer, where, infer=self.schema is None)
            report = load(self.repo, found, replace(self._load(rule.name), schemas=found.schemas))
        told = {**dict(report), "warnings": (*report.warnings, *found.warnings)}
        return Derived(**told, file=self.file.name, rule=rule.name)

    def withdraw(self, name: str) -> Derived:
        report = load(self.repo, (), self._load(name, "The rule has left its file."))
        return Derived(**dict(report), file=self.file.name, rule=name, removed=True)

    def _answer(self, rule: Rule, question: Question, view: Ready) -> Answer:
        answer = self.asking.answer(question, view)
        # A constant or a label is not the name of a node, even if some node is called the same.
        items = question.root.children[0].children[-1].all("item")
        fixed = {column(item) for item in items if item.children[0].kind == "literal"}
        labels = {"object"} if rule.predicate == IS_A else set()
        name_entities(answer, question.entities - fixed - labels, view)
        return answer

    def _load(self, rule: str, reason: str | None = None) -> Load:
        version = self.schema.version if self.schema else None
        by = Provenance(source=self.file, extractor=rule, schema_version=version, reason=reason)
        return Load(by, complete=True, kinds=KINDS, max_retract="100%")

    @contextmanager
    def _placed(self, rule: Rule, outcome: str) -> Iterator[None]:
        """Have an error say which rule it is about."""
        try:
            yield
        except QuothError as error:
            said = _bad_rows(error) if isinstance(error, RowsRejected) else error
            error.args = (f"{self.file.name}, rule {rule.name}: {said}\n{outcome}".rstrip(),)
            raise
