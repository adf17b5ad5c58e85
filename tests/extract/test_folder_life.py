"""Whatever happens to a folder, in any order, a finished extraction leaves the right beliefs."""

import random
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

import pytest

from quoth import Correction, Provenance, Schema, Statement
from quoth.beliefs import beliefs
from quoth.extract import committing, extract
from quoth.model.load import Row
from quoth.review import review
from quoth.undo import revert_run
from quoth_loaders import documents


def read(text, schema):
    (predicate,) = schema.predicates
    for found in re.finditer(r"(\w+) needs (\w+)\.", text):
        yield Statement(subject=found[1], predicate=predicate, object=found[2], quote=found[0])


def says_nothing(text, schema):
    return []


def rambles(text, schema):
    for said in read(text, schema):
        yield from (said.model_copy(update={"object": f"junk{n}"}) for n in range(4))


@dataclass
class Doc:
    """Its file says `words`, and said `read` when last read. The graph should have `held`."""

    subject: str
    path: Path
    words: list[str]
    read: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)

    def write(self):
        filler = [f"Line {n} of what is known of {self.subject}." for n in range(12)]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(
            "\n".join([*(f"{self.subject} needs {w}." for w in self.words), *filler])
        )


class Life:
    """The folder, what is done to it, and the model of what should then be believed."""

    def __init__(self, repo, seed, monkeypatch):
        self.repo, self.chance, self.monkeypatch = repo, random.Random(seed), monkeypatch
        self.numbers, self.root, self.docs = count(), Path("docs"), []
        self.decided, self.vacated, self.deleted = {}, [], 0
        self.schema = Schema(version="v", predicates={"needs": {}})
        repo.define(self.schema)
        for _ in range(3):
            self.add()
        self.check()

    def fresh(self, stem):
        return f"{stem}{next(self.numbers)}"

    def run(self, **how):
        how = {"function": read, "schema_version": self.schema.version, **how}
        return extract(self.repo, how.pop("documents", documents(self.root)), **how)

    def check(self, **how):
        report = self.run(**how)
        changed = [doc for doc in self.docs if doc.words != doc.read]
        for doc in changed:
            doc.read, doc.held = list(doc.words), list(doc.words)
        wanted = [(doc.subject, self.decided.get(w, w)) for doc in self.docs for w in doc.held]
        found = [(belief.subject, belief.object) for belief in beliefs(self.repo.now())]
        assert (report.failures, sorted(found)) == ((), sorted(w for w in wanted if w[1]))
        paths = {(doc.subject, doc.path.relative_to(self.root).as_posix()) for doc in self.docs}
        assert {(c.subject, c.provenance.source) for c in self.repo.now().claims()} == paths
        self.deleted = 0
        return report

    def some(self):
        return self.chance.choice(self.docs)

    def add(self):
        path = self.root / (self.vacated.pop() if self.vacated else f"{self.fresh('f')}.md")
        self.docs.append(Doc(self.fresh("s"), path, [self.fresh("w") for _ in range(3)]))
        self.docs[-1].write()

    def edit(self):
        doc = self.some()
        doc.words.insert(self.chance.randrange(3), self.fresh("w"))
        del doc.words[self.chance.randrange(4)]
        doc.write()

    def rename(self):
        doc = self.some()
        doc.path.unlink()
        old = doc.path.relative_to(self.root)
        doc.path = self.root / self.chance.choice(["", "old", "old/2023"]) / f"{self.fresh('f')}.md"
        doc.write()
        if self.chance.random() < 0.5:
            self.check()
            self.vacated.append(old)

    def move_folder(self):
        self.check()
        root = self.root.rename(self.fresh("docs"))
        for doc in self.docs:
            doc.path = root / doc.path.relative_to(self.root)
        self.root = root
        assert self.check().calls == 0

    def delete(self):
        if self.deleted < 2 and len(self.docs) > 1:
            self.docs.remove(doc := self.some())
            doc.path.unlink()
            self.deleted += 1

    def leave_and_return(self):
        self.check()
        if (doc := self.some()).held == doc.words and len(self.docs) > 1:
            self.docs.remove(doc)
            doc.path.unlink()
            self.check()
            self.docs.append(doc)
            doc.write()

    def new_schema(self):
        (old,) = self.schema.predicates
        predicates = {self.fresh("p"): {"was": old}} if self.chance.random() < 0.7 else {old: {}}
        version = self.schema.version
        self.schema = Schema(version=self.fresh("v"), follows=version, predicates=predicates)
        self.repo.define(self.schema)

    def decide(self):
        self.check()
        doc = self.some()
        if not (free := [word for word in doc.held if word not in self.decided]):
            return
        (claim,) = self.repo.now().claims(object=(word := self.chance.choice(free)))
        if self.chance.random() < 0.5:
            review(self.repo, claim.id, verdict="wrong", reviewer="desk")
            self.decided[word] = None
        else:
            self.decided[word] = self.fresh("mended")
            self.repo.supersede(
                claim.id, Correction(object=self.decided[word]), Provenance(run="desk")
            )

    def revert(self):
        self.check()
        before = {doc.subject: doc.held for doc in self.docs}
        self.edit()
        if run := self.check().run:
            revert_run(self.repo, run)
        for doc in self.docs:
            doc.held = before[doc.subject]
        self.check(again=True)

    def read_poorly(self):
        self.check()
        doc = self.some()
        if doc.held == doc.words:
            report = self.run(documents=documents(doc.path), function=says_nothing)
            assert (report.failed, report.retracted) == (1, 0)

    def read_stored_texts(self):
        self.check()
        assert self.check(documents=None, again=True).calls == len(self.docs)

    def kill(self):
        """As when a load of several commits dies: some of its rows are written, and no note."""
        load = committing.load

        def dying(repo, items, how):
            if not (rows := [item for item in items if isinstance(item, Row)]):
                return load(repo, (), how) if not how.complete else pytest.fail("killed")
            load(
                repo,
                rows[: self.chance.randint(1, len(rows))],
                replace(how, complete=False, notes=()),
            )
            return pytest.fail("killed")

        with self.monkeypatch.context() as patch, suppress(pytest.fail.Exception):
            patch.setattr(committing, "load", dying)
            patch.setattr(committing, "_SMALL", 0)
            self.run(function=rambles)


STEPS = [
    *["add", "edit", "edit", "rename", "rename", "move_folder", "delete", "new_schema"],
    *["decide", "decide", "revert", "read_poorly", "read_stored_texts", "kill", "leave_and_return"],
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_after_any_life_of_a_folder_the_beliefs_are_what_it_says(repo, monkeypatch, seed):
    life = Life(repo, seed, monkeypatch)
    for step in life.chance.sample(STEPS, len(STEPS)):
        print(step)
        getattr(life, step)()
    life.check()
    assert life.check().run is None
