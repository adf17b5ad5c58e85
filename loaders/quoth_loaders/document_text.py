"""The text of a document: plain text as it is, a PDF page by page, Word and HTML as Markdown."""

import re
import threading
import warnings
import zipfile
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from quoth import extras
from quoth.model import limits
from quoth.model.errors import InvalidInput, QuothError
from quoth.model.pages import PAGE_BREAK
from quoth_loaders.files import File

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument

PAGES = 5_000
"""Pages in a PDF."""

MARKUP = 30_000_000
"""Bytes in an HTML file, or in the unpacked XML of a Word file. Word's pictures are not read."""

_PAGES_AT_ONCE = 25
"""PDFium holds the pictures of every page that it has read, until the file is opened again."""

_PLAIN = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc", ".org")
_UNREADABLE = (".doc", ".odt", ".rtf", ".ppt", ".pptx", ".epub")

_NOT_SHOWN = "script, style, template, noscript, svg, nav, [hidden]"
_PUBLISHED = 'meta[property="article:published_time" i], meta[name="date" i]'

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How a Word file starts if it is encrypted, or is from before 2007."""

_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")
"""PDFium gives one of these in place of a hyphen and the line break after it."""

_pdfium = threading.Lock()
"""PDFium crashes if two threads use it at once, even for different files."""


def is_converted(file: File) -> bool:
    """Whether a file's text is slow to get, and depends on nothing but its bytes."""
    return file.suffix in _CONVERTERS and file.encoding == "utf-8" and file.path.is_file()


def text_of(file: File) -> str:
    """The text that is stored for a file, and that spans count in. Lines end in a line feed."""
    if file.suffix in _UNREADABLE:
        raise InvalidInput(f"quoth cannot read {file.suffix} files. Save it as PDF or .docx.")
    if not file.path.is_file():
        raise InvalidInput("This is a pipe or a device. Save its text in a file first.")
    if convert := _CONVERTERS.get(file.suffix):
        extras.require("extract", f"Reading {file.suffix} files")
        return convert(file)
    text = file.read_text(limits.SOURCE_TEXT)
    if "\0" in text:
        raise InvalidInput(
            "The text holds a NUL character. If the file is UTF-16, say so with --encoding."
        )
    return text


def _pdf(file: File) -> str:
    import pypdfium2
    from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

    pages: list[str] = []
    count, size = 1, 0
    try:
        with file.binary() as stream, _pdfium:
            while len(pages) < count:
                with closing(pypdfium2.PdfDocument(stream)) as pdf:
                    limits.check("The PDF", count := len(pdf), PAGES, "pages")
                    for index in range(len(pages), min(len(pages) + _PAGES_AT_ONCE, count)):
                        pages.append(_page(pdf, index))
                        size += len(pages[-1])
                        limits.check(f"The text up to page {index + 1}", size, limits.SOURCE_TEXT)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise InvalidInput("The PDF is locked. Save a copy that needs no password.") from None
        raise InvalidInput("The file is damaged, or is not a PDF.") from None
    if not any(character.isalpha() for page in pages for character in page):
        raise InvalidInput(
            "The PDF has no text, so it may be a scan. Add text with an OCR tool, such as OCRmyPDF."
        )
    return PAGE_BREAK.join(pages)


def _page(pdf: "PdfDocument", index: int) -> str:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as characters:
        text = _LINE_END_HYPHEN.sub("-\n", characters.get_text_range())
    # This also splits at a form feed, which would count as one more page.
    return "".join(f"{line.rstrip()}\n" for line in text.replace("\0", "").splitlines())


def _word(file: File) -> str:
    import mammoth
    from bs4 import BeautifulSoup

    from quoth_loaders.markdown_text import markdown

    with file.binary() as stream:
        if stream.read(len(_COMPOUND_FILE)) == _COMPOUND_FILE:
            raise InvalidInput(
                "The Word file is locked, or is in the old .doc format. "
                "Save a copy as .docx that needs no password."
            )
        try:
            members = zipfile.ZipFile(stream).infolist()
            size = sum(each.file_size for each in members if not _is_attachment(each.filename))
            limits.check("Unpacked, the Word file", size, MARKUP, "bytes")
            html = mammoth.convert_to_html(
                stream, style_map="p.Title => h1:fresh", convert_image=lambda _: []
            ).value
        except QuothError:
            raise
        except Exception:
            # mammoth has no errors of its own: a bad file raises whatever it trips over.
            raise InvalidInput("The file is damaged, or is not a Word file.") from None
    text = markdown(BeautifulSoup(html, "html.parser"))
    if not text and any("/media/" in each.filename for each in members):
        raise InvalidInput("The Word file has pictures but no text, so it may be a scan.")
    return text


def _is_attachment(member: str) -> bool:
    return member.startswith(("word/media/", "word/embeddings/", "word/fonts/"))


def _html(file: File) -> str:
    from bs4 import BeautifulSoup, UnusualUsageWarning

    from quoth_loaders.markdown_text import markdown

    with file.binary() as stream:
        markup = stream.read(MARKUP + 1)
    if len(markup) > MARKUP:
        raise InvalidInput(f"The HTML file has over {MARKUP:,} bytes. Split it.")
    # A page declares its own encoding, so only one that the user chose overrules it.
    encoding = None if file.encoding == "utf-8" else file.encoding
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        page = BeautifulSoup(markup, "html.parser", from_encoding=encoding)
    published, scripted = page.select_one(_PUBLISHED), page.script is not None
    title = page.title.extract().get_text().strip() if page.title else ""
    for element in page.select(_NOT_SHOWN):
        element.decompose()
    text = markdown(page)
    if not text and scripted:
        raise InvalidInput("The page has no text until its scripts run. Print it to a PDF.")
    opening = [
        f"# {title}" if title and not page.h1 else "",
        f"Published: {published['content']}" if published and published.get("content") else "",
    ]
    return "\n\n".join(filter(None, [*opening, text]))


_CONVERTERS: dict[str, Callable[[File], str]] = {
    ".pdf": _pdf,
    ".docx": _word,
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
}

READABLE = (*_PLAIN, *_CONVERTERS)

SUFFIXES = (*READABLE, *_UNREADABLE)
"""The files that are taken from a folder. Those that cannot be read are listed as failed."""
