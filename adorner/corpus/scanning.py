"""Finding what look like token elements in a chunk of bytes, all at once. Whether they are is for a parser to say."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from adorner.arrays import Array
from adorner.passage import Flags

# XML cannot hold these two.
_END, _CUT = b"\x00", b"\x01"
_REACH = 32
"""How many bytes of each value are looked at together."""
STAND_IN = "_"
"""The id of an element whose own has been cut out."""


class Found(NamedTuple):
    """Elements in order, none inside another."""

    starts: Array
    ends: Array
    ids: list[str]
    keys: list[bytes]
    """Each element less its id and `ord`, which no reader needs, and so the same for tokens that are alike."""


def has_id(key: bytes) -> bool:
    return _CUT in key


def xml_of(keys: list[bytes]) -> bytes:
    return _END.join([*keys, b""]).replace(_END, b">").replace(_CUT, f'{STAND_IN}"'.encode())


def token_elements(chunk: bytes) -> Found | None:
    """None if there are none."""
    if _END in chunk or _CUT in chunk:
        return None
    codes = np.frombuffer(bytearray(chunk.ljust(len(chunk) + 2 * _REACH, _END)), np.uint8)
    starts, ends = _elements(chunk, codes)
    if not len(starts):
        return None
    id_starts, id_ends, cut_ends = _ids(codes, starts, ends)
    codes[id_ends] = codes[ends - 1] = ord(_END)
    ids = _stretches(codes, id_starts, id_ends + 1).decode().split(_END.decode())
    codes[id_starts[id_starts < id_ends]] = ord(_CUT)
    keys = _stretches(codes, starts, id_starts + 1, cut_ends, ends).split(_END)
    return Found(starts, ends, ids[:-1], keys[:-1])


def _elements(chunk: bytes, codes: Array) -> tuple[Array, Array]:
    """Where those start and end that are empty or hold no other token."""
    tags = np.flatnonzero(codes == ord("<"))
    eights = _eight_bytes(codes, tags)
    # A token's start tag and its end tag are both known by the length of its name.
    opens = _begin(eights, b"<w ", b"<w>") + _begin(eights, b"<pc ", b"<pc>") * np.int8(2)
    closes = _begin(eights, b"</w>") + _begin(eights, b"</pc>") * np.int8(2)
    own = np.flatnonzero(opens + closes > 0)
    tags, opens, closes = np.append(tags[own], len(chunk)), opens[own], np.append(closes[own], 0)
    firsts = np.flatnonzero(opens)
    starts, following = tags[firsts], tags[firsts + 1]
    ends = following + len("</>") + closes[firsts + 1]
    unclosed = np.flatnonzero(opens[firsts] != closes[firsts + 1])
    spans = zip(starts[unclosed].tolist(), following[unclosed].tolist(), strict=True)
    ends[unclosed] = [chunk.find(b">", start, end) + 1 for start, end in spans]
    unfinished = unclosed[codes[ends[unclosed] - 2] != ord("/")]
    return np.delete(starts, unfinished), np.delete(ends, unfinished)


def _ids(codes: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    """Where each element's id starts and ends, and where what is cut out with it ends.

    An element that has no id in plain ASCII is given an empty one at its last byte.
    """
    names = np.flatnonzero((codes[2:-2] == ord("d")) & (codes[3:-1] == ord("=")))
    values = names[_begin(_eight_bytes(codes, names), b' id="', b':id="')] + len(' id="')
    id_starts = np.minimum(np.append(values, len(codes))[np.searchsorted(values, starts)], ends - 1)
    id_ends = _past(codes, id_starts, _is_in_a_name)
    is_plain = (id_starts < id_ends) & (codes[id_ends] == ord('"'))
    id_starts, id_ends = np.where(is_plain, id_starts, ends - 1), np.where(is_plain, id_ends, ends - 1)
    cut_ends = id_ends + 1
    counted = np.flatnonzero(_begin(_eight_bytes(codes, id_ends), b'" ord="'))
    ord_ends = _past(codes, id_ends[counted] + len('" ord="'), _is_digit)
    cut_ends[counted] = np.where(codes[ord_ends] == ord('"'), ord_ends + 1, cut_ends[counted])
    return id_starts, id_ends, cut_ends


def _is_digit(codes: Array) -> Flags:
    return codes - np.uint8(ord("0")) < 10


def _is_in_a_name(codes: Array) -> Flags:
    is_letter = (codes | 0x20) - np.uint8(ord("a")) < 26
    is_sign: Flags = (codes == ord("-")) | (codes == ord(".")) | (codes == ord("_"))
    return is_letter | is_sign | _is_digit(codes)


def _windows(codes: Array, places: Array, width: int) -> Array:
    """The bytes from each place on, as one item."""
    windows: Array = np.ndarray(len(codes) - width + 1, f"V{width}", codes.data, strides=(1,))[places]
    return windows


def _eight_bytes(codes: Array, places: Array) -> Array:
    return _windows(codes, places, 8).view("<u8")


def _begin(eights: Array, *texts: bytes) -> Flags:
    """Whether each begins with one of these texts, which are equally long."""
    heads = eights & np.uint64(256 ** len(texts[0]) - 1)
    begins: Flags = np.any([heads == int.from_bytes(text, "little") for text in texts], axis=0)
    return begins


def _past(codes: Array, starts: Array, test: Callable[[Array], Flags]) -> Array:
    """The first place from each start on whose byte fails the test."""
    places, going = starts.copy(), np.arange(len(starts))
    while len(going):
        passes = test(_windows(codes, places[going], _REACH).view(np.uint8)).reshape(-1, _REACH)
        steps = passes.argmin(axis=1)
        is_unfinished = (steps == 0) & passes[:, 0]
        places[going] += steps + _REACH * is_unfinished
        going = going[is_unfinished]
    return places


def _stretches(codes: Array, *edges: Array) -> bytes:
    """The bytes from the first edge of each element to its second and from its third to its fourth, end to end."""
    sizes = np.diff(np.column_stack(edges).ravel(), prepend=0, append=len(codes))
    is_kept = np.zeros(len(sizes), np.bool_)
    is_kept[1::2] = True
    return codes[np.repeat(is_kept, sizes)].tobytes()
