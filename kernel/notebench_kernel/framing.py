"""A message on a pipe: one line of JSON, then its binary buffers. Needs nothing from the rest of the kernel."""

import json
import math
import re
from binascii import b2a_base64
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

Json = dict[str, Any]

# The host reads a line as one string, and V8's strings end at 512 MB.
LINE_LIMIT = 400_000_000


def encode_frame(message: Json, buffers: Iterable[Any] = ()) -> bytes:
    """`type` must be the first key. Raises TypeError for what JSON cannot hold, and ValueError for too much."""
    blocks = [memoryview(buffer).tobytes() for buffer in buffers]
    if blocks:
        message = {**message, "buffers": [len(block) for block in blocks]}
    try:
        text = _encode(message)
    except (ValueError, TypeError):
        text = _encode(_tamed(message))
    try:
        line = text.encode()
    except UnicodeEncodeError:
        # A lone surrogate would make a notebook that Python's nbformat cannot write back.
        line = re.sub("[\ud800-\udfff]", "\ufffd", text).encode()
    if len(line) > LINE_LIMIT:
        raise ValueError(f"Cannot send an output of {len(line) // 10**6} MB: the limit is {LINE_LIMIT // 10**6} MB")
    return b"".join((line, b"\n", *blocks))


def read_frames(pipe: IO[bytes]) -> Iterator[Json]:
    for line in pipe:
        if not line.endswith(b"\n"):
            return
        message = json.loads(line)
        message["buffers"] = [memoryview(pipe.read(size)) for size in message.get("buffers", ())]
        yield message


def _as_json_type(value: object) -> object:
    import datetime
    import numbers

    if isinstance(value, bytes):
        return b2a_base64(value, newline=False).decode()
    if isinstance(value, datetime.date):
        return value.isoformat().replace("+00:00", "Z")
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"Cannot send a value of type {type(value).__name__}: it has no JSON form")


def _tamed(value: object) -> object:
    """The slow way, for values that hold NaN, infinities or keys that are not strings."""
    if isinstance(value, float):
        return value if math.isfinite(value) else repr(float(value))
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {key if isinstance(key, str) else str(key): _tamed(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_tamed(item) for item in value]
    return _tamed(_as_json_type(value))


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_as_json_type).encode
