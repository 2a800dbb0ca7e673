"""JSON, and the lists and objects of Python, NumPy, JavaScript, Java and C."""

import json
import re
from typing import Any

from lazytree._support.text import MAX_LINE
from lazytree.sudoku.io._cells import Lines
from lazytree.sudoku.io._names import is_rule

MAX_NESTING = 20

# A declaration may come first. What follows the bracket tells a value from a title in brackets.
opening = re.compile(
    r"""\s*(?:[A-Za-z_][\w.:<>\[\]*,;& ]{0,100}"""
    r"""(?:=|:(?=\s*\[\[)|(?<![: ])(?=\{\s*$)|(?=\{\s*\{))\s*)?"""
    r"""(?:new \w*(?:\[[\d,]*\])+\s*|[\w.]*(?:array|matrix|DataFrame)\(|vec!)?"""
    r"""(?=\{\s*(?:\}|[A-Za-z_]\w*\s*:\s*[\[{"'`\d]|new\b)|[\[({]\s*(?:[\[({"']|$|//|/\*|\#\s|vec!)"""
    r"""|[\[({]\s*(?:-?\d+|null|None)\s*,|\{\d+:|\[(?:\s*-?\d+\.?){4})"""
).match
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|`[^`\n]*+`"""
_COMMENT = r"(?:#|//).*|/\*.*?(?:\*/|$)"
_BRACKETS = re.compile(rf"{_STRING}|{_COMMENT}|[\[\](){{}}]")
_NOISE = r"\bnew \w*(?:\[[\d,]*\])+|\bvec!"
_TOKENS = re.compile(rf"{_STRING}|{_COMMENT}|{_NOISE}|[\w.+-]+|\S")
_MORE = r"[\[{]|\d{9}|(?:[\d.*_?x-][ ,]?){16}"  # another value, or a puzzle
_CONSTANTS = {"null": "None", "undefined": "None", "nan": "None", "true": "True", "false": "False"}


def literal(line: str, lines: Lines) -> Any:
    """The value that starts on this line, taking more lines until its brackets close."""
    parts, depth, size = list[str](), 0, 0
    while (size := size + len(line)) <= MAX_LINE:
        for match in _BRACKETS.finditer(line):
            depth += (match[0] in "[({") - (match[0] in "])}")
            if depth > MAX_NESTING:
                raise ValueError(f"nested deeper than the limit of {MAX_NESTING}")
            if not depth:
                if re.search(_MORE, re.sub(_COMMENT, "", line[match.end() :])):
                    raise ValueError("more follows the list on its last line; start a new line")
                return _parsed("".join([*parts, line[: match.end()]]))
        if not lines:
            raise ValueError("a bracket opens here and never closes")
        parts.append(line)
        _, line = next(lines)
    raise ValueError(f"a list longer than the limit of {MAX_LINE:,} characters")


def _parsed(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=unrepeated)
    except json.JSONDecodeError as error:
        import ast

        try:
            value = ast.literal_eval(tree := ast.parse(_as_python(text), mode="eval"))
        except (SyntaxError, ValueError, TypeError, LookupError, MemoryError, RecursionError):
            raise ValueError(f"neither JSON nor a literal ({error})") from None
    for node in ast.walk(tree) if ":" in text else ():
        if isinstance(node, ast.Dict) and len(ast.literal_eval(node)) < len(node.keys):
            keys = [str(key and ast.literal_eval(key)) for key in node.keys]
            unrepeated([*zip(keys, map(ast.literal_eval, node.values), strict=True)])
    return value


def unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The fields, unless a later one would replace a puzzle or a rule."""
    fields = dict(pairs)
    for key, value in pairs if len(fields) < len(pairs) else ():
        if value != fields[key] and (len(str(value)) >= 16 or is_rule(key, value, strict=True)):
            raise ValueError(f"the key {key!r} is there twice")
    return fields


def _as_python(text: str) -> str:
    tokens = [t for t in _TOKENS.findall(text) if not re.match(f"{_COMMENT}|{_NOISE}", t)]
    closers, commas = [], "," in tokens
    for i, token in enumerate(tokens):
        if token == "{":  # in C and Java, a list
            keyed = tokens[i + 1] == "}" or tokens[i + 2] == ":"
            tokens[i], closer = "{}" if keyed else "[]"
            closers.append(closer)
        elif token == "}":
            tokens[i] = closers.pop()
        elif token.isidentifier() and tokens[i + 1] == ":":
            tokens[i] = repr(token)
        else:
            tokens[i] = (
                repr(token[1:-1]) if token[0] == "`" else _CONSTANTS.get(token.lower(), token)
            )
    text = " ".join(tokens)
    return text if commas else re.sub(r"(?<=[\d.\]e]) (?=[-\d\[N])", ",", text)  # as NumPy prints
