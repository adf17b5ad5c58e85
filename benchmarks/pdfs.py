"""`quoth extract` of one long PDF, with an extractor that takes no time."""

import json
import os
import random
from unittest import mock

from quoth import Schema
from rig import quiet

LINES, STATED = 50, 10
"""Lines on a page, and how many of them state a claim."""

EXTRACTOR = """
import re
from quoth import Statement

def read(text, schema):
    for found in re.finditer(r"(page-\\S+) needs (store-\\d+)", text):
        yield Statement(subject=found[1], predicate="needs", object=found[2], quote=found[0])
"""


def write_pdf(path, pages):
    """Each page is full of text, and has a picture of 200 kB that is its own."""
    from PIL import Image
    from reportlab.lib.utils import ImageReader
    from reportlab.pdfgen.canvas import Canvas

    canvas, chance = Canvas(str(path)), random.Random(0)
    for page in range(1, pages + 1):
        for line in range(LINES):
            said = f"page-{page}-{line} needs store-{line}" if line < STATED else "Nothing new"
            text = f"{said}, as the annual report of the platform team explains."
            canvas.drawString(40, 800 - 13 * line, text)
        picture = Image.frombytes("L", (500, 400), chance.randbytes(200_000))
        canvas.drawImage(ImageReader(picture), 40, 20, 150, 120)
        canvas.showPage()
    canvas.save()


def pdf(rig):
    """`megabytes` is the command's peak memory. It reads parts of the size that a model gets."""
    pages, path = rig.size(500), rig.folder / "long.pdf"
    write_pdf(path, pages)
    (rig.folder / "paged.py").write_text(EXTRACTOR)
    repo = rig.repo("large", "pdf")
    repo.define(Schema(version="v1", predicates={"needs": {}}))
    modules = os.pathsep.join(filter(None, [str(rig.folder), os.environ.get("PYTHONPATH")]))
    flags = ("--schema", "v1", "--with", "paged:read", "--chunk-size", "8000", "--graph", "pdf")
    quiet()
    with mock.patch.dict(os.environ, PYTHONPATH=modules):
        seconds, peak, output = rig.command("large", "extract", path, *flags, "--json")
    assert json.loads(output)["created"] == STATED * pages, output
    assert all(claim.subject.startswith(f"page-{claim.page}-") for claim in repo.now().claims())
    yield "pages", pages
    yield "file_megabytes", path.stat().st_size / 1e6
    yield "seconds", seconds
    yield "megabytes", peak
