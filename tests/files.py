"""Small files made on the spot, and damage for them."""

import io
import re

import numpy as np
import xlsxwriter
from odf import opendocument, table, text


def xlsx(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for k, row in enumerate(rows):
                sheet.write_row(k, 0, row)
    return content.getvalue()


def ods(rows, **repeats):
    document, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Sheet")
    for row in rows:
        line = table.TableRow(numberrowsrepeated=repeats.get("down", 1))
        for value in row:
            kind = (
                {"valuetype": "string"}
                if isinstance(value, str)
                else {"valuetype": "float", "value": value}
            )
            cell = table.TableCell(numbercolumnsrepeated=repeats.get("across", 1), **kind)
            cell.addElement(text.P(text=str(value)))
            line.addElement(cell)
        sheet.addElement(line)
    document.spreadsheet.addElement(sheet)
    content = io.BytesIO()
    document.write(content)
    return content.getvalue()


_SCRAPS = [
    b"",
    b'"',
    b",",
    b";",
    b"\n",
    b"{",
    b"}",
    b"(",
    b"-1",
    b"1e999",
    b"nan",
    b"null",
    b"[]",
    b"<",
    b"\xff",
    b"\0",
    b"9" * 30,
]


def damaged(content, seed, count=150):
    """Copies with a few tokens dropped, repeated or replaced, or with the end cut off."""
    rng, tokens = np.random.default_rng(seed), re.findall(rb"[\w.]+|.", content, re.S)
    for _ in range(count):
        copy = list(tokens)
        for place in rng.integers(len(copy), size=rng.integers(1, 4)):
            choices = _SCRAPS if rng.random() < 0.6 else tokens
            copy[place] = choices[rng.integers(len(choices))]
        yield b"".join(copy[: rng.integers(1, len(copy))] if rng.random() < 0.1 else copy)
