"""Files and standard input as bytes, decompressed, and as text."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from adorner.errors import AdornerError
from adorner.sources.names import STDIN, shown

CHUNK = 1 << 16
_DECOMPRESSORS: dict[bytes, Callable[[BinaryIO], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
# TCP's SGML has lines that end in CR CR LF.
_LINE_END = re.compile(r"\r(?:\r?\n)?")
_NOT_UTF8 = re.compile("[\0\udc80-\udcff]")


class _Input(io.RawIOBase):
    """Blames a failed read on the input at once, so that it is never confused with a failed write."""

    def __init__(self, stream: io.BufferedIOBase, path: Path):
        self._stream, self._path = stream, path

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._stream.readinto(buffer)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = f"the file is damaged or cut short ({error})"
            raise AdornerError(cause, "Copy or download it again", shown(self._path)) from None


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """A file or standard input, decompressed if need be. `peek` sees its first `CHUNK` bytes, even on a pipe."""
    with ExitStack() as stack:
        try:
            raw: Any = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        except OSError as error:
            raise AdornerError(f"cannot be read ({error.strerror})", "Check its name and permissions", path) from None
        stream: io.BufferedReader = io.BufferedReader(_Input(raw, path), CHUNK)
        for magic, decompress in _DECOMPRESSORS.items():
            if re.match(magic, stream.peek()):
                stream = io.BufferedReader(_Input(stack.enter_context(decompress(stream)), path), CHUNK)
                break
        yield stream


def text_chunks(stream: BinaryIO) -> Iterator[tuple[int, str]]:
    """UTF-8 text in pieces, each with the number of its first line. Every line ends in a bare newline."""
    reader = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="\n")
    line = 1
    while chunk := reader.read(CHUNK):
        chunk = _LINE_END.sub("\n", chunk + reader.readline(CHUNK))
        if (not chunk.isascii() or "\0" in chunk) and (bad := _NOT_UTF8.search(chunk)):
            line += chunk.count("\n", 0, bad.start())
            cause = f"the byte 0x{ord(bad[0]) & 0xFF:02X} is not UTF-8 text"
            raise AdornerError(cause, "Save the file as plain text in the UTF-8 encoding", place=f"line {line}")
        yield line, chunk
        line += chunk.count("\n")
