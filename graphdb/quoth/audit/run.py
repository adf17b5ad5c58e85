"""An audit from start to finish."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from quoth.audit import graph
from quoth.audit.commit import Checked
from quoth.audit.erasures import Erasures
from quoth.audit.findings import Audit, Finding, finding, quoted
from quoth.audit.tokens import HeadToken
from quoth.audit.walk import confirmed, walk
from quoth.format.built_in import BELIEF_RULES
from quoth.format.encoding import Document
from quoth.forwarding import forwarded
from quoth.ledger import Reader, Snapshot, commits, reader_of
from quoth.model.errors import InvalidInput, NotFound
from quoth.model.limits import not_negative


@forwarded
def audit(
    snapshot: Snapshot,
    *,
    run: str | None = None,
    source: str | None = None,
    expect: str | None = None,
    limit: int = 1_000,
    on_finding: Callable[[Finding], None] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    """Check that a graph is what its commits wrote. It only reads, and others may go on writing.

    A `run` (with the runs under it) or a `source` narrows it to the commits that they wrote.
    `expect` is a token saved earlier. The result holds the first `limit` findings, errors first;
    `on_finding` is given every one as it is found. `progress` is given a commit and the last.
    """
    if run is not None and source is not None:
        raise InvalidInput("Audit a run or a source, not both.")
    not_negative(limit=limit)
    token = None if expect is None else HeadToken.parse(expect)
    reader = reader_of(snapshot)
    if type(reader.commit) is not int:
        last = reader.rows("audit/head")[0]["last"]
        reader = replace(reader, commit=last["head"] if last else 0)
    return _Auditor(reader, limit, on_finding, progress).audit(run, source, token)


class _Auditor:
    def __init__(
        self,
        reader: Reader,
        limit: int,
        on_finding: Callable[[Finding], None] | None,
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.reader, self.limit, self.on_finding, self.progress = (
            reader,
            limit,
            on_finding,
            progress,
        )
        self.counts = {"error": 0, "warning": 0, "notice": 0}
        self.kept: dict[str, list[Finding]] = {"error": [], "notice": [], "warning": []}
        self.commits = self.claims = 0
        self.patched_runs: dict[str, None] = {}
        self.erasures = Erasures()
        self.source_name = lru_cache(maxsize=1024)(self._source_name)
        self.runs: set[str] | None = None
        self.sources: set[str] | None = None

    def audit(self, run: str | None, source: str | None, expect: HeadToken | None) -> Audit:
        reader, numbers = self.reader, self._scope(run, source)
        chain = graph.Chain(reader, expect, self.report)
        for checked in walk(reader, _among(chain, numbers)):
            self._take(checked, whole=numbers is None)
        self._unrecorded_erasures(0 if numbers else reader.commit)
        for each in confirmed(reader, graph.head):
            self.report(each)
        if numbers is None:
            known = {(each.node, each.id) for each in self.kept["error"]}
            for each in confirmed(reader, graph.strays):
                lost = each.commit is not None and any(each.commit in gap for gap in chain.gaps)
                if not lost and (each.id is None or (each.node, each.id) not in known):
                    self.report(each)
        self._list_patched_runs()
        if not any(self.counts.values()):
            # Checked last, so that a graph whose head was deleted has its remains reported.
            reader.check_exists()
        return Audit(
            graph=reader.graph,
            commit=reader.commit,
            head=chain.token and str(chain.token),
            ok=not self.counts["error"],
            commits=self.commits,
            claims=self.claims,
            errors=self.counts["error"],
            warnings=self.counts["warning"],
            notices=self.counts["notice"],
            findings=tuple(each for some in self.kept.values() for each in some)[: self.limit],
        )

    def report(self, found: Finding) -> None:
        self.counts[found.severity] += 1
        if len(kept := self.kept[found.severity]) < self.limit:
            kept.append(found)
        if self.on_finding:
            self.on_finding(found)

    def _scope(self, run: str | None, source: str | None) -> set[int] | None:
        if run is not None:
            rows, what = self.reader.rows("audit/runs", run=run), f"run {quoted(run)}"
            self.runs = {row["id"] for row in rows}
        elif source is not None:
            rows = self.reader.rows("audit/sources", source=source)
            self.sources, what = {row["id"] for row in rows}, f"source {quoted(source)}"
        else:
            return None
        if not rows:
            raise NotFound(f"There is no {what} in graph {self.reader.graph}. See `quoth log`.")
        made = {row["commit"] for row in rows if type(row["commit"]) is int}
        return made | self._commits_of(self.runs or (), self.sources or ())

    def _commits_of(self, runs: Iterable[str], sources: Iterable[str]) -> set[int]:
        (row,) = self.reader.rows("audit/origins", runs=list(runs), sources=list(sources))
        return set(row["commits"])

    def _in_scope(self, receipt: Document) -> bool:
        if receipt and self.runs is not None:
            return str(receipt.get("run")) in self.runs
        return not receipt or self.sources is None or receipt.get("source") in self.sources

    def _take(self, checked: Checked, *, whole: bool) -> None:
        record = checked.record
        self.commits += 1
        if whole:
            self.claims += len(record.claims)
        else:
            self.claims += sum(self._in_scope(checked.receipt_of(c)) for c in record.claims)
        receipts = dict(_receipts(checked)) if checked.findings else {}
        for each in checked.findings:
            receipt = receipts.get(each.claim or "", {})
            if self._in_scope(receipt):
                self._report_with(each, receipt)
                if each.code == "schema_violation":
                    self.patched_runs[str(receipt.get("run"))] = None
        present: list[Any] = self.erasures.add(record)
        for node, id in present if whole else ():
            if node in ("claim", "receipt", "source"):
                cause = f"Commit {record.number} erased it, but it is not stored as erased."
                self.report(finding("incomplete_erasure", node, id, record.number, cause))
        if self.progress:
            self.progress(record.number, self.reader.commit)

    def _report_with(self, found: Finding, receipt: Document) -> None:
        if receipt:
            source = self.source_name(str(receipt.get("source")))
            found = found.model_copy(update={"run": str(receipt.get("run")), "source": source})
        self.report(found)

    def _source_name(self, id: str) -> str | None:
        rows = self.reader.rows("audit/source_name", id=id)
        return rows[0]["name"] if rows else None

    def _unrecorded_erasures(self, after: int) -> None:
        """Report content that is gone, unless a commit that this audit did not read erased it."""
        if not any(self.erasures.unrecorded()):
            return
        (now,) = commits.settled(self.reader).rows("audit/head")
        latest = replace(commits.settled(self.reader), commit=(now["last"] or {}).get("head", 0))
        for row in latest.rows("audit/erasures", after=after):
            self.erasures.excuse([str(text).split(" ") for text in row["erases"]])
        gone: Iterator[Any] = self.erasures.unrecorded()
        for node, id, commit in gone:
            cause = "Its content is gone, and no commit records an erasure of it."
            self.report(finding("unrecorded_erasure", node, id, commit, cause))

    def _list_patched_runs(self) -> None:
        """List every claim of a run that has a patched one, since more may have been patched."""
        if not self.patched_runs:
            return
        numbers = self._commits_of(self.patched_runs, ())
        for checked in walk(self.reader, _among(commits.headers(self.reader), numbers)):
            faults: dict[str | None, list[Finding]] = {}
            for each in checked.findings:
                if each.severity == "error":
                    faults.setdefault(each.claim, []).append(each)
            for id, receipt in _receipts(checked):
                if (run := str(receipt.get("run"))) not in self.patched_runs:
                    continue
                if id not in faults:
                    # The mark of the rules joins a graph's first run, but is not that run's work.
                    if receipt.get("schema_version") == BELIEF_RULES:
                        continue
                    cause = f"It is as recorded, but another claim of run {quoted(run)} is patched."
                    number = checked.record.number
                    self._report_with(finding("same_run", "claim", id, number, cause), receipt)
                elif not self._in_scope(receipt):
                    for each in faults[id]:
                        self._report_with(each, receipt)


def _receipts(checked: Checked) -> Iterator[tuple[str, Document]]:
    return ((str(c.envelope["id"]), checked.receipt_of(c)) for c in checked.record.claims)


def _among(
    headers: Iterable[commits.Header], numbers: Collection[int] | None
) -> Iterator[commits.Header]:
    return (header for header in headers if numbers is None or header.number in numbers)
