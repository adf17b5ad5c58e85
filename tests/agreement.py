"""Compares an answer of quoth's with Neo4j's own."""

import re

from films import bag, comparable


def rows_of(answer):
    return [comparable(row) for row in answer.rows]


def agree(cypher, answer, judge, ask):
    """Whether an answer is Neo4j's, or differs only in which of some tied rows a LIMIT kept."""
    (columns, expected), rows = judge(cypher), rows_of(answer)
    # A MATCH after a LIMIT can find more rows for one of the tied than for another.
    matches_later = re.search(r"(?s)\bLIMIT\b.*\bMATCH\b", cypher)
    if answer.columns != columns or (len(rows) != len(expected) and not matches_later):
        return False
    order = re.search(r"ORDER BY (.+?)(?: DESC| ASC)?\s*(?:,|LIMIT|$)", cypher.split("RETURN")[-1])
    if order and order[1] in columns and not matches_later:
        key = columns.index(order[1])
        if [row[key] for row in rows] != [row[key] for row in expected]:
            return False
    if bag(rows) == bag(expected):
        return True
    whole = re.sub(r"\bLIMIT \d+|\[0?\.\.\d+\]", "", cypher)
    return whole != cypher and bag(rows_of(ask(whole))) == bag(judge(whole)[1])
