"""Every input (XML, TCP's SGML or plain text; compressed or not; a file or standard input) as streamed XML."""

from adorner.sources.reading import Source, open_source, parse, pull_parser
from adorner.sources.streams import open_bytes

__all__ = ["Source", "open_bytes", "open_source", "parse", "pull_parser"]
