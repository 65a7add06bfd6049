"""A table from the visitor: an uploaded file with its sheet, or pasted text."""

import streamlit as st

from mono_core.errors import located
from mono_core.formats.files import ENCODINGS, Upload
from mono_core.formats.inputs import Source, read_source
from mono_core.formats.workbook import is_workbook, sheet_names
from mono_core.ui import widgets
from mono_core.ui.background import remembered

_EXTENSIONS = ("csv", "tsv", "txt", "xlsx", "ods")


def table_input(label: str, key: str) -> Source | None:
    file, paste = st.columns([3, 2])
    with file:
        upload = widgets.upload(label, key, _EXTENSIONS)
    pasted = paste.text_area("Or paste it, with its header", key=f"{key}-pasted", height=96)
    if upload is None:
        if not pasted.strip():
            return None
        return remembered(f"{key}-source", read_source, Upload("Pasted table", pasted.encode()))
    sheet = encoding = None
    if is_workbook(upload):
        with located(upload.name):
            names = remembered(f"{key}-sheets", sheet_names, upload)
        if len(names) > 1:
            sheet = widgets.choice("Sheet", f"{key}-sheet", names)
    elif not upload.content.isascii():
        tip = "Change it if accents come out wrong."
        encodings = dict([(None, "automatic"), *((name, name) for name in ENCODINGS)])
        encoding = widgets.choice("Encoding", f"{key}-encoding", encodings, help=tip)
    return remembered(f"{key}-source", read_source, upload, sheet, encoding)
