"""Formats that are recognised only so that they can be refused by name."""

import re

_SIGNATURES = {  # the first bytes of a file
    rb"PK\x03\x04.*(xl/|opendocument\.spreadsheet)": "a workbook. End its name with .xlsx or .ods",
    rb"PK\x03\x04.{26}model\.json": "a sectcs model, not text",
    rb"PK\x03\x04": "a zip archive. End its name with .zip",
    rb"\xd0\xcf\x11\xe0": "an old or locked Office file. End a workbook's name with .xls",
    rb"PAR1\x15": "a Parquet file. End its name with .parquet",
    rb"\x1f\x8b": "compressed with gzip. Add .gz to its name",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|Rar!\x1a|7z\xbc\xaf": "compressed. Unpack it first",
    rb"%PDF-": "a PDF file. Save its text as a text file",
    rb"SQLite format 3\x00": "an SQLite database. Export a table as CSV",
    rb"ARROW1\x00|\xff\xff\xff\xff": "an Arrow file. Save it as Parquet",
    rb"\x80[\x02-\x05]": "a Python pickle. Save it as CSV or Parquet",
    rb"\x93NUMPY": "a NumPy array. Save it as CSV",
}
_OPENINGS = {  # found in the first lines
    r"(?i)\A(%.*\n)*@relation\s.*\n(%.*\n)*\s*@attribute\s": "Weka's ARFF, which is not read",
    r"(?i)\A\s*<(!doctype html|html|table)\b": "HTML, which is read only from a .html file",
    r"\A\s*<(\?xml\s|[\w:-]+( [^>\n]*)?>\s*\n\s*<)": "XML",
    r"\A((--|/\*|SET |BEGIN|PRAGMA|DROP ).*\n)*(CREATE TABLE|INSERT INTO) ": "an SQL dump",
    r"\A((version: .*\n)?nlu:\n|## intent:)": "Rasa's training data",
    r"\A(#.*\n)*.*\|.*\n[ :|]*-{3,}[ :]*\|[-: |]*\n": "a Markdown table",
    r"\A\{\\rtf": "RTF",
}
_EVERY_LINE = {
    r"[-+\d.,]+( +(qid|\d+):[-+\d.e]+)+( +#.*)?": "SVMlight, which holds numbers and no text",
    r"[-\d.,:]+( [\d.]+)? ('?\w+)?\|\w* .*": "Vowpal Wabbit's format",
    r"(\S+[ \t]){1,3}(O|[BIMES]-[A-Z]+)": "CoNLL, which labels words and not documents",
    r"[A-Z]{3,4}:[a-z]+ .*": "TREC's question format",
}
_ODD_SEPARATOR = re.compile(r"_!_|[|:#$%^~@;+]{2,}|\x01")


def refuse_binary(start: bytes) -> None:
    """Stop if a file that is named as text is something else."""
    for signature, what in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            raise ValueError(f"This is {what}.")


def refuse_text(head: list[str]) -> None:
    """Stop if the first lines are in a format whose markup would be taken for text."""
    top = "".join(line[:2000].rstrip("\r\n") + "\n" for line in head)
    lines = [line.strip() for line in head]
    found = [name for pattern, name in _OPENINGS.items() if re.search(pattern, top)]
    if len(lines) > 2:
        for pattern, name in _EVERY_LINE.items():
            if all(len(line) < 10_000 and re.fullmatch(pattern, line) for line in lines):
                found.append(name)
    if found:
        raise ValueError(f"This is {found[0]}. Save the texts and labels as CSV.")


def refuse_odd_separator(head: list[str]) -> None:
    """Stop if one run of signs cuts the lines into columns, as in Toutiao's headlines."""
    for mark in set(_ODD_SEPARATOR.findall(head[0])):
        rows = [line.strip().split(mark) for line in head]
        if len(set(map(len, rows))) > 1:
            continue
        has_labels = any(1 < len(set(column)) < len(rows) for column in zip(*rows, strict=True))
        if has_labels or mark == "_!_":
            whose = ", as in Toutiao's format" if mark == "_!_" else ""
            raise ValueError(
                f"Its cells are set off by {mark!r}{whose}, which is not read. "
                "Replace that with a tab."
            )
