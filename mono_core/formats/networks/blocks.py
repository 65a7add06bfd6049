"""The syntax that BIF and Hugin NET share: `head { statement; statement; }`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from mono_core.errors import InputError, quoted


class Quoted(str):
    """A token that stood in quotes, and so is never punctuation."""


@dataclass(frozen=True)
class Block:
    head: list[str]
    statements: list[list[str]]


def blocks(text: str, comment: str, punctuation: str) -> Iterator[Block]:
    """Commas are dropped. Braces inside a block stay in their statement as tokens."""
    marks = re.escape(punctuation + "{};")
    token = re.compile(
        rf'{comment}|"((?:[^"\\]|\\.)*+)"|([{marks}])|((?:(?!{comment})[^\s,"{marks}])+)', re.S
    )
    head: list[str] = []
    statements: list[list[str]] = [[]]
    depth = 0
    for found in token.finditer(text):
        string, mark, word = found.groups()
        if mark == "{" and depth == 0:
            depth = 1
        elif mark == "}" and depth == 1:
            yield Block(head, [statement for statement in statements if statement])
            head, statements, depth = [], [[]], 0
        elif mark == ";" and depth <= 1:
            statements.append([])
        elif found.lastindex:
            depth += (mark == "{") - (mark == "}" and depth > 0)
            value = mark or word or Quoted(re.sub(r'\\(["\\])', r"\1", string))
            (statements[-1] if depth else head).append(value)
    if head or depth:
        raise InputError(f"The file ends in the middle of {quoted(' '.join(head[:12]))}.")


def without(tokens: list[str], marks: str) -> list[str]:
    """The tokens as plain text, less the given punctuation."""
    return [str(t) for t in tokens if isinstance(t, Quoted) or len(t) > 1 or t not in marks]
