"""PDF, Word and HTML files, and the page of a quote."""

import re
import zipfile
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from quoth import Provenance, Schema, Source, Statement, query
from quoth.extract import extract
from quoth_loaders import document_text, documents

V1 = Schema(version="v1", predicates={"needs": {}})
SENTENCE = re.compile(r"service (\w+) cannot work without its first well-\s?known store (\w+)")
BY_CHROMIUM = Path(__file__).parent / "cases" / "two-columns.pdf"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def read(text, schema):
    for found in SENTENCE.finditer(" ".join(text.split())):
        yield Statement(subject=found[1], predicate="needs", object=found[2], quote=found[0])


def sentence(page, n=1):
    return f"The service p{page}n{n} cannot work without its first well-known store s{n}."


def pdf(name, pages, **options):
    canvas = Canvas(name, **options)
    for text in pages:
        if text:
            canvas.drawString(50, 700, text)
        else:
            canvas.rect(50, 50, 400, 600, fill=1)
        canvas.showPage()
    canvas.save()
    return name


def docx(name, body):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as file:
        xml = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
        file.writestr("word/document.xml", xml)
    return name


def paragraph(text, style="Normal"):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>'


def saved(name, content):
    Path(name).write_bytes(content)
    return name


def test_pdfs_of_two_producers_give_quotes_on_the_right_pages(repo, cli, monkeypatch):
    monkeypatch.setattr(document_text, "_PAGES_AT_ONCE", 2)
    repo.define(V1)
    files = [
        BY_CHROMIUM,
        pdf("gaps.pdf", ["", sentence(2, 7), "", sentence(4, 8), ""]),
        pdf("one-page.PDF", [sentence(1, 9)]),
    ]
    assert extract(repo, documents(files), schema_version="v1", function=read).created == 21
    claims = {claim.subject: claim for claim in repo.now().claims()}
    assert all(subject.startswith(f"p{claim.page}n") for subject, claim in claims.items())

    id = claims["p4n8"].id
    assert cli("show", id, "--json").rows[0]["page"] == 4
    assert re.search(r"Page +4", cli("show", id).stdout)
    assert "(page 4)" in cli("why", id).stdout
    assert "(page 4)" in cli("query", "MATCH ({name: 'p4n8'})-->(s) RETURN s.name", "--why").stdout


def test_any_text_with_form_feeds_has_pages_and_other_texts_have_none(repo):
    repo.define(V1)

    def page(text, **where):
        by = Provenance(source=Source(name=repr(text), text=text), run="r", schema_version="v1")
        claim = repo.record(Statement(subject="a", predicate="needs", **where), by)
        return repo.now().get(claim.id).page

    assert page("😀😀😀\fab\f\fc  d", span=(5, 6)) == 2
    assert page("😀😀😀\fab\f\fc  d", span=(8, 9)) == 4
    assert page("\fab\fc  d", quote="c d") == 3
    assert page("a\fb", quote="absent") is None
    assert page("a b", quote="b") is None


def test_word_and_html_keep_headings_and_tables_and_lose_what_is_not_shown():
    rows = [("Service", "Owner"), ("my_api", "Café &amp; Co")]
    table = "".join(
        f"<w:tr>{''.join(f'<w:tc>{paragraph(cell)}</w:tc>' for cell in row)}</w:tr>" for row in rows
    )
    word = docx("a.docx", paragraph("Owners", "Heading1") + f"<w:tbl>{table}</w:tbl>")
    html = f"""<meta charset="windows-1252"><title>Owners</title><style>p {{}}</style>
        <nav>Home</nav><script>no()</script><p hidden>No</p><table>
        {"".join(f"<tr><td><a href=x>{a}</a></td><td><b>{b}</b></td></tr>" for a, b in rows)}
        </table>"""
    expected = "# Owners\n\n| Service | Owner |\n| --- | --- |\n| my_api | Café & Co |\n"
    found = documents([word, saved("a.html", html.encode("cp1252"))])
    assert [each.text for each in found] == [expected, expected]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>3</sup> m<sup>2</sup>, 1<sup>st</sup>, 11<sub>2</sub>", "10^3 m2, 1st, 11_2\n"),
        ("<header>Rooms: 1</header><main>2 are free</main>", "Rooms: 1\n\n2 are free\n"),
        (
            "<table><tr><th>Team</th><th>Who</th><th>Site</th></tr>"
            "<tr><td rowspan=2>Core</td><td>a|b</td><td rowspan=2>Oslo</td></tr>"
            "<tr><td>c</td></tr><tr><td>Web</td><td>d</td><td>Rome</td></tr></table>",
            "| Team | Who | Site |\n| --- | --- | --- |\n| Core | a\\|b | Oslo |\n"
            "| Core | c | Oslo |\n| Web | d | Rome |\n",
        ),
    ],
)
def test_markdown_keeps_numbers_apart_and_cells_under_their_headings(html, text):
    assert [each.text for each in documents([saved("a.html", html.encode())])] == [text]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf("a.pdf", ["", "2"]), "may be a scan"),
        (lambda: pdf("a.pdf", ["Secret"], encrypt="password"), "is locked"),
        (lambda: saved("a.pdf", BY_CHROMIUM.read_bytes()[:3000]), "is damaged"),
        (lambda: saved("a.pdf", b""), "is damaged"),
        (lambda: pdf("a.pdf", ["Text"] * 11), "has 11 pages; the limit is 10"),
        (lambda: saved("a.docx", b"\xd0\xcf\x11\xe0" + bytes(600)), "is locked"),
        (lambda: saved("a.docx", b"Plain text"), "is damaged"),
        (lambda: docx("a.docx", "<w:p>"), "is damaged"),
        (lambda: docx("a.docx", " " * 200_000), "the limit is 100,000"),
        (lambda: saved("a.html", b" " * 200_000), "over 100,000 bytes"),
        (lambda: saved("a.html", b"<div>" * 3000), "nested too deeply"),
        (lambda: saved("a.html", b"<title>App</title><script src=a></script>"), "scripts run"),
        (lambda: saved("a.odt", b""), "Save it as PDF or .docx"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, cause, monkeypatch):
    monkeypatch.setattr(document_text, "PAGES", 10)
    monkeypatch.setattr(document_text, "MARKUP", 100_000)
    (rejected,) = documents(make())
    assert cause in rejected.message


def test_a_span_counts_a_windows_line_end_as_one_character(repo):
    repo.define(V1)
    text = f"One\n\nTwo\n{sentence(1)}\n"
    files = [saved("unix.md", text.encode())]
    files.append(saved("windows.md", text.replace("\n", "\r\n").encode("utf-8-sig")))
    extract(repo, documents(files), schema_version="v1", function=read)
    unix, windows = repo.now().claims()
    assert unix.span == windows.span
    stored = query.source(repo.now(), id=windows.provenance.source_id).text
    assert stored[slice(*windows.span)] == windows.quote


def test_a_file_whose_text_the_graph_has_is_not_converted_again(repo, monkeypatch):
    repo.define(V1)
    Path("docs").mkdir()
    for name in "ab":
        pdf(f"docs/{name}.pdf", [sentence(name)])
    how = {"schema_version": "v1", "function": read}
    extract(repo, documents("docs"), **how)
    Path("docs/a.pdf").rename("docs/moved.pdf")
    pdf("docs/b.pdf", [sentence("c")])
    converted, convert = [], document_text._CONVERTERS[".pdf"]
    monkeypatch.setitem(
        document_text._CONVERTERS, ".pdf", lambda file: converted.append(file.name) or convert(file)
    )
    report = extract(repo, documents("docs"), again=True, **how)
    assert (converted, report.moved, report.unchanged) == (["b.pdf"], 1, 1)
    assert sorted(claim.subject for claim in repo.now().claims()) == ["pan1", "pcn1"]
