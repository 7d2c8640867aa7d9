"""One JSON object as a record that keeps its bytes."""

import json
import re
from itertools import chain
from typing import Any

import orjson

from senttool.errors import BadRecord
from senttool.readers.source import OverlongLine, Source, decode_line
from senttool.records import MAX_JSON_DEPTH, Record

STRING = rb'"(?:[^"\\\n]++|\\.)*+"'
_TOO_DEEP = f"the JSON is nested deeper than the limit of {MAX_JSON_DEPTH}"

_SHAPE = bytes.maketrans(b"123456789-{", b"0000000000[")
_LONG_NUMBER = b"0" * 20
_STRING_OR_NAN = re.compile(b"(" + STRING + b")|NaN")
_LONE_SURROGATE = re.compile(r"(\\(?:u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\))|\\u[dD][89a-fA-F][0-9a-fA-F]{2}")


def read_object(source: Source, line: int, data: bytes) -> Record:
    """The record for `data`, which should be one JSON object."""
    raw = data.strip()
    shape = raw.translate(_SHAPE)
    if _LONG_NUMBER not in shape and shape.count(b"[") <= MAX_JSON_DEPTH and type(data) is not OverlongLine:
        try:
            if type(fields := orjson.loads(raw)) is dict:
                return Record(fields, source.name, line, raw)
        except orjson.JSONDecodeError:
            pass
    try:
        fields, raw = _parse_with_care(data)
    except BadRecord as error:
        return source.bad(line, str(error), data)
    return Record(fields, source.name, line, raw)


def _parse_with_care(data: bytes) -> tuple[dict[str, Any], bytes]:
    """Parse what orjson would round or refuse, into values that orjson can write.

    In the fields, a big integer is its digits and a lone surrogate is U+FFFD, while the bytes keep both as they
    were. NaN, which Python writes for a missing value and which is not JSON, is null in both.
    """
    raw = decode_line(data).encode().strip()
    missing: list[str] = []
    text = _LONE_SURROGATE.sub(lambda match: match[1] or "\\ufffd", raw.decode())
    try:
        fields = json.loads(text, parse_int=_integer, parse_constant=missing.append)
    except json.JSONDecodeError as error:
        raise BadRecord(f"broken JSON: {error.msg.removesuffix(' at')} at character {error.pos + 1}") from None
    except RecursionError:
        raise BadRecord(_TOO_DEEP) from None
    if _is_too_deep(fields):
        raise BadRecord(_TOO_DEEP)
    if not isinstance(fields, dict):
        raise BadRecord('the record is not a JSON object, such as {"text": "…"}')
    if set(missing) - {"NaN"}:
        raise BadRecord("broken JSON: Infinity is not a JSON value")
    return fields, _STRING_OR_NAN.sub(lambda match: match[1] or b"null", raw) if missing else raw


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_JSON_DEPTH):
        children = (
            parent.values() if type(parent) is dict else parent for parent in level if type(parent) in (dict, list)
        )
        level = [child for child in chain.from_iterable(children) if type(child) in (dict, list)]
        if not level:
            return False
    return True


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) <= len(_LONG_NUMBER) and -(2**63) <= int(digits) < 2**64 else digits
