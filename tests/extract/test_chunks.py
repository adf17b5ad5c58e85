"""How a text is cut, dated and quoted. Nothing here needs a graph."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quoth.extract import prompts
from quoth.extract.chunks import split
from quoth.extract.dates import iso_date, own_date
from quoth.extract.quotes import as_written

TEXT = """A flood of "no space" hit\n`the-hub`, so it was **downgraded** to -5 nowhere. The ﬁrst
depen-\ndency of Checkout is the Redis cluster in Dublin. Billing does not depend on the old
ledger service. Search was moved to Team Alpha in March 2021 by the board. 支付服务依赖数据库。"""


@pytest.mark.parametrize(
    ("quote", "own"),
    [
        ("a flood of 'no space' hit the-hub, so", 'A flood of "no space" hit\n`the-hub`, so'),
        ("It was downgraded.", "it was **downgraded"),
        ("the first dependency", "The ﬁrst\ndepen-\ndency"),
        ("Checkout is the Redis clutser in Dublin", "Checkout is the Redis cluster in Dublin"),
        ("Checkout is Redis cluster in Dublin", "Checkout is the Redis cluster in Dublin"),
        ("Search was moved ... in March 2021", "Search was moved to Team Alpha in March 2021"),
        ("服务依赖，数据", "服务依赖数据"),
        ("It was down.", None),
        ("downgraded to 5", None),
        ("Billing does depend on the old ledger service", None),
        ("Search was moved to Team Alpha in March 2022", None),
        ("Search was moved to Team Gamma in March 2021 by the board", None),
        ("'.", None),
        (" ", None),
    ],
)
def test_a_near_miss_is_matched_unless_it_says_something_else(quote, own):
    assert as_written(quote, TEXT, ["Search", "Team Gamma"]) == own


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("March 2021", "2021-03"),
        ("3rd March 2021", "2021-03-03"),
        ("05-Jul-2001", "2001-07-05"),
        ("2021/03/04", "2021-03-04"),
        ("13/02/2024", "2024-02-13"),
        ("early 2021", "2021"),
        ("01/02/2024", None),
        ("before 2021", None),
        ("March 3", None),
        ("present", None),
    ],
)
def test_a_date_is_read_only_if_it_is_clear(written, iso):
    assert iso_date(written) == iso


@pytest.mark.parametrize(
    ("path", "text", "date"),
    [
        ("a.md", '---\ntitle: x\ndate: "2021-03-04"\n---\n', "2021-03-04"),
        ("a.rst", "PEP: 2001\nCreated: 05-Jul-2001\n", "2001-07-05"),
        ("a.pdf", "Annual report\n4 March 2021\n", "2021-03-04"),
        ("a.md", "**Published on** March 4, 2021\r\n", "2021-03-04"),
        ("posts/2021-03-04-outage.md", "Text\n", "2021-03-04"),
        ("a.md", "It began on 4 March 2021.\nDue: 2021-03-04\n2021\n", None),
    ],
)
def test_a_document_may_give_its_own_date(path, text, date):
    assert own_date(path, text) == date


def test_a_chunk_keeps_its_date_its_headings_and_its_tables_header_row():
    rows = "".join(f"| service-{n} | team-{n} |\n" for n in range(30))
    text = (
        "Date: 2021-03-04\n\n# Estate\n\n## Old\n\n```\n# A comment\n```\n\n"
        f"## Owners\n\n| Service | Owner |\n|---|---|\n{rows}\n## Next\n\n{'Words. ' * 25}\n"
    )
    chunks = split("a.md", text, 200)
    (last_row,) = (chunk for chunk in chunks if "team-29" in chunk.text)
    assert last_row.context == "# Estate\n## Owners\n| Service | Owner |\n|---|---|"
    assert last_row.text.startswith("| service-")
    assert "dated 2021-03-04" in prompts.message(last_row)
    assert last_row.context in prompts.message(last_row)
    assert (chunks[0].context, chunks[-1].context) == ("", "# Estate")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.randoms(use_true_random=False), st.sampled_from(["", "y", "a few more words"]))
def test_an_edit_changes_the_chunks_around_it_alone_and_no_word_is_lost(chance, new):
    breaks = [" ", " ", " ", ". ", ".\n", ".\n\n"]
    text = "".join(f"é{n}x{chance.choice(breaks)}" for n in range(150))
    before = split("a", text, 100)
    number = chance.randrange(150)
    edited = text.replace(f"é{number}x", f"é{number}{new}")
    after = split("a", edited, 100, earlier=[chunk.outline for chunk in before])
    assert "".join("".join(chunk.text for chunk in after).split()) == "".join(edited.split())
    assert all(edited[chunk.start :].startswith(chunk.text) for chunk in after)
    assert all(one.start + len(one.text) <= other.start for one, other in pairwise(after))
    old, now = ({chunk.question for chunk in chunks} for chunks in (before, after))
    assert len(old - now) == 1
    assert len(now - old) == 1 or len(new) > 1
