"""The rich console, and the colour and sign of each polarity."""

import codecs
from typing import IO, BinaryIO, cast

from rich.console import Console

# Mid-tones, which can be read on a black and on a white background.
COLOURS = {"positive": "color(28)", "negative": "color(160)", "neutral": "color(31)", "conflict": "color(130)"}
MUTED = "color(244)"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave the exit to the command line, where rich would exit by itself."""
        raise BrokenPipeError


def open_console(stream: BinaryIO) -> Console:
    """A console that writes UTF-8 to `stream`, and reads no markup or emoji codes in what it prints."""
    file = cast(IO[str], codecs.getwriter("utf-8")(stream, "replace"))
    return _Console(file=file, markup=False, emoji=False, highlight=False)
