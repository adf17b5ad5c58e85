"""Splits Cypher into tokens. Wherever Neo4j might split it otherwise, the text is refused."""

import re
from dataclasses import dataclass

from quoth.views.language.faults import NotUnderstood, pointing, refused

_SPACE = r"\t-\r\x1c- \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_LETTER = rf"(?:[A-Za-z_]|[^\x00-\x7f{_SPACE}])"
_TOKEN = re.compile(
    rf"""(?P<space>[{_SPACE}]+)
    |(?P<comment>//[^\r\n]*|/\*.*?\*/)
    |(?P<string>'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+")
    |(?P<quoted>`(?:[^`]|``)*+`)
    |(?P<number>0[xo][0-9a-fA-F_]+|(?:[0-9][0-9_]*(?:\.[0-9_]+)?|\.[0-9][0-9_]*)(?:[eE][+-]?[0-9]+)?)
    |(?P<word>{_LETTER}(?:{_LETTER}|[0-9$])*)
    |(?P<symbol>\.\.|::|<>|!=|<=|>=|=~|\|\||/(?!\*)|[-+*%^=<>.,:;|&!$()\[\]{{}}])
    |(?P<unknown>.)""",
    re.VERBOSE | re.DOTALL,
)
# Neo4j replaces these escapes before it looks for the end of a string.
_ESCAPED_QUOTE = re.compile(r"\\u+00(?:22|27|5[cC])")
# Neo4j reads backslashes in pairs, so only an odd number of them before a "u" starts an escape.
_UNICODE_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*)\\u")
_CLOSER = {"(": ")", "[": "]", "{": "}"}


@dataclass(slots=True)
class Lexeme:
    """`key` is a symbol, or a word in capitals. `partner` is the index of the bracket that closes
    this one, and `within` that of the bracket around it."""

    kind: str
    text: str
    start: int
    end: int
    key: str = ""
    partner: int = -1
    within: int = -1

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")

    @property
    def name(self) -> str:
        return self.text[1:-1].replace("``", "`") if self.kind == "quoted" else self.text


def scan(text: str) -> list[Lexeme]:
    """Every token and comment, with no checks. Only white space is left out."""
    found = []
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", match[0]
        if kind != "space":
            key = word.upper() if kind in ("word", "symbol") and word.isascii() else ""
            found.append(Lexeme(kind, word, match.start(), match.end(), key))
    return found


def tokenize(text: str) -> tuple[list[Lexeme], str]:
    """The tokens, closed by one of kind "end", and the text with spaces in place of comments."""
    tokens: list[Lexeme] = []
    bare, open_brackets = list(text), [-1]
    for token in scan(text):
        if token.kind == "comment":
            bare[token.start : token.end] = " " * len(token.text)
            continue
        _check(token, text)
        token.within = open_brackets[-1]
        if token.key in _CLOSER:
            open_brackets.append(len(tokens))
        elif token.within >= 0 and token.key == _CLOSER[tokens[token.within].key]:
            tokens[open_brackets.pop()].partner = len(tokens)
        tokens.append(token)
    return [*tokens, Lexeme("end", "", len(text), len(text))], "".join(bare)


def _check(token: Lexeme, text: str) -> None:
    odd_word = token.kind == "word" and not token.text.replace("$", "_").isidentifier()
    if token.kind == "unknown" or odd_word:
        raise NotUnderstood(pointing(f"quoth cannot read {token.text[:40]!r}", text, token.start))
    if (token.kind == "quoted" and "\\u" in token.text) or _ESCAPED_QUOTE.search(token.text):
        raise refused("Write the character itself in place of its \\u escape", text, token.start)


def quoted(name: str) -> str:
    """A name as Cypher takes it, whatever it holds."""
    return "`" + _UNICODE_ESCAPE.sub(r"\1\\u005Cu", name.replace("`", "``")) + "`"


def written(name: str) -> str:
    """A name as a person would write it in Cypher."""
    return name if name.isidentifier() else quoted(name)


def string(text: str) -> str:
    """A string literal."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"
