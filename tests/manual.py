"""Runs the commands on a page of the manual, and checks that they print what it says."""

import re
import shlex
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
ID = re.compile(r"\b(?=\d*[a-f])[0-9a-f]{10}\b")
FAILURE = re.compile(r"Error|Draft .*: It fails")


def text_of(page):
    """A page. "name.md#anchor" is one of its sections, and "name.md#..anchor" all before that."""
    name, _, anchor = str(page).partition("#")
    text = (DOCS / name).read_text(encoding="utf-8")
    if not anchor:
        return text
    sections = re.split(r"^(?=## )", text, flags=re.M)
    at = [anchor_of(each.partition("\n")[0]) for each in sections].index(anchor.lstrip("."))
    return "".join(sections[:at]) if anchor.startswith("..") else sections[at]


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")


def python_of(page):
    """The page's Python examples, as one program."""
    return "\n".join(re.findall(r"```python\n(.*?)```", text_of(page), re.S))


def follow(page, cli, git=None):
    """Follow a page in the working folder, and give the number of commands that ran.

    A block with a title is a file. In a console block, "..." stands for any text, and alone on a
    line for any number of lines. A short id in the output stands for whichever id is printed in
    its place, and later commands get that id. `git` runs the commands that are git's.
    """
    text, ran, ids = text_of(page), 0, {}
    for language, title, body in re.findall(r'```(\w+)(?: title="(.+?)")?\n(.*?)```', text, re.S):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, encoding="utf-8")
        for command, printed in steps(body) if language == "console" else ():
            program, *arguments = (ids.get(word, word) for word in shlex.split(command))
            if program == "git":
                git(*arguments)
                continue
            failed = bool(printed and FAILURE.match(printed[0]))
            output = cli(*arguments, status=int(failed)).output
            expected = "".join(
                r"(?:.*\n)*" if line == "..." else re.escape(line).replace(r"\.\.\.", ".*") + "\n"
                for line in printed
            )
            found = re.fullmatch(ID.sub("([0-9a-f]{10})", expected), output)
            assert found, f"{command}\n{output}"
            for shown, real in zip(ID.findall(expected), found.groups(), strict=True):
                assert ids.setdefault(shown, real) == real, f"{shown} is two claims in {page}"
            ran += 1
    return ran


def steps(session):
    """Each command of a terminal session, which may span lines, with the lines that follow it."""
    for step in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.M)[1:]:
        command = re.match(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|.)*""", step)[0]
        yield command, step[len(command) :].splitlines()[1:]
