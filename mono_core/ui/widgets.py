"""Small pieces that every page uses."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeVar

import pandas as pd
import streamlit as st

from mono_core.errors import InputError
from mono_core.formats.export import spreadsheet_csv_bytes, xlsx_bytes
from mono_core.formats.files import Upload
from mono_core.limits import LIMITS

T = TypeVar("T")

KEEP: Literal["session"] = "session"
MOST_SHOWN_ROWS = 5_000
_MOST_WORKBOOK_CELLS = 2_000_000


def plain(text: object) -> str:
    """Users' text, safe in Markdown. The word joiner keeps addresses and :codes: from acting."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(str(text).split()))
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\u2060", escaped)


@contextmanager
def reported() -> Iterator[None]:
    """Show bad input as a message, in place, and go on with the page."""
    try:
        yield
    except InputError as error:
        st.error(_for_the_page(error), icon=":material/error:")


def heading(title: str, purpose: str) -> None:
    st.title(title, anchor=False)
    st.markdown(purpose)


def section(title: str) -> None:
    st.header(title, anchor=False)


def row() -> Any:
    """Controls side by side, wrapping on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def notes(lines: Iterable[str]) -> None:
    if bullets := [f"- {_for_the_page(line)}" for line in lines]:
        st.info("\n".join(bullets) if len(bullets) > 1 else bullets[0][2:], icon=":material/info:")


def tabs(key: str, *labels: str) -> str:
    """The open tab's label. Only that tab's content is then computed."""
    st.session_state[key] = held if (held := st.session_state.get(key)) in labels else labels[0]
    chosen = st.segmented_control(
        "View",
        labels,
        required=True,
        key=key,
        label_visibility="collapsed",
        wrap=True,
        persist_state=KEEP,
    )
    return chosen or labels[0]


def number(label: str, key: str, value: Any, least: Any, most: Any, **options: Any) -> Any:
    """A number that survives a page switch."""
    options.setdefault("width", 150)
    held, kind = st.session_state.get(key, value), type(least)
    usable = isinstance(held, int | float) and math.isfinite(held)
    st.session_state[key] = kind(min(max(held, least), most)) if usable else value
    value = None if value is None else "min"
    return st.number_input(label, least, most, value, key=key, persist_state=KEEP, **options)


def toggle(label: str, key: str, value: bool = False, **options: Any) -> bool:
    st.session_state[key] = bool(st.session_state.get(key, value))
    return st.toggle(label, key=key, persist_state=KEEP, **options)


def seed_input(key: str, label: str = "Seed") -> int:
    tip = "The same seed gives the same result."
    return int(number(label, key, 0, 0, 2**31 - 1, help=tip, width=130))


def choice(label: str, key: str, options: Sequence[T] | Mapping[T, str], **extra: Any) -> T:
    """One of the options, remembered over a page switch. A mapping gives each its label."""
    if isinstance(options, Mapping):
        extra["format_func"] = options.__getitem__
    if key in st.session_state:
        held = st.session_state[key]
        st.session_state[key] = held if held in options else next(iter(options))
    extra.setdefault("width", 240)
    chosen: T = st.selectbox(label, list(options), key=key, persist_state=KEEP, **extra)
    return chosen


def upload(label: str, key: str, extensions: Sequence[str]) -> Upload | None:
    file = st.file_uploader(
        label, type=list(extensions), key=key, max_upload_size=LIMITS.file_megabytes
    )
    return None if file is None else Upload(file.name, file.getvalue())


def table(
    frame: pd.DataFrame,
    name: str,
    formats: Mapping[str, str] | None = None,
    tips: Mapping[str, str] | None = None,
    **options: Any,
) -> Any:
    """A sortable table with its downloads. Numbers get three decimals unless `formats` says."""
    whole = frame.reset_index(allow_duplicates=True) if frame.index.name else frame
    shown = whole.head(MOST_SHOWN_ROWS).set_axis(_distinct(whole.columns), axis=1)
    formats, tips = formats or {}, tips or {}
    columns = {
        label: st.column_config.NumberColumn(
            format=formats.get(label, "%.3f"), help=tips.get(label)
        )
        for label in shown.select_dtypes("float").columns
    }
    for label in [name for name in shown.columns if pd.api.types.is_string_dtype(shown[name])]:
        longest = max(len(label), *(len(str(cell)) for cell in shown[label].head(200)), 1)
        columns[label] = st.column_config.TextColumn(
            width=min(20 + 7 * longest, 520), help=tips.get(label)
        )
    if isinstance(height := options.get("height"), int):  # a short table gets no blank rows
        options["height"] = min(height, 38 + 35 * max(len(shown), 1))
    selection = st.dataframe(
        shown,
        hide_index=True,
        column_config=columns,
        placeholder="",
        key=f"table-{name}",
        **options,
    )
    with st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        if len(whole) > len(shown):
            st.caption(f"The first {len(shown):,} of {len(whole):,} rows. A download has all.")
        download("CSV", f"{name}.csv", lambda: spreadsheet_csv_bytes(whole), type="tertiary")
        if whole.size <= _MOST_WORKBOOK_CELLS:
            download("XLSX", f"{name}.xlsx", lambda: xlsx_bytes({"Table": whole}), type="tertiary")
    return selection


def download(label: str, file_name: str, make: Any, **options: Any) -> None:
    """`make()` runs only when the button is pressed."""
    options.setdefault("key", f"download-{file_name}")
    st.download_button(
        label, make, file_name, on_click="ignore", icon=":material/download:", **options
    )


def _for_the_page(message: object) -> str:
    """Messages name the command's flags in brackets, which mean nothing here."""
    return plain(re.sub(r" \(--[a-z][^()]*\)", "", str(message)))


def _distinct(names: Iterable[object]) -> list[str]:
    """Headings may repeat in a user's file, but not in Streamlit's grid."""
    seen: dict[str, None] = {}
    for name in map(str, names):
        while name in seen or not name:
            name += " "
        seen[name] = None
    return list(seen)
