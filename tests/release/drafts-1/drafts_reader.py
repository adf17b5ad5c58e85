"""The extractor that read this graph's documents. Changing it makes them due again."""

import os
import re

from quoth import Statement


def read(text, schema):
    if "smudged" in text or "READER_IS_DOWN" in os.environ:
        raise ValueError("It cannot be read.")
    for found in re.finditer(r"(\w+) needs (\w+)\.", text):
        yield Statement(subject=found[1], predicate="needs", object=found[2], quote=found[0])
