"""The rich console, and the colour and sign of each polarity."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, BinaryIO, cast

from rich.console import Console, ConsoleOptions
from rich.text import Text

# Mid-tones, which can be read on a black and on a white background.
COLOURS = {"positive": "color(28)", "negative": "color(160)", "neutral": "color(31)", "conflict": "color(130)"}
MUTED = "color(244)"


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """Leave the exit to the command line, where rich would exit by itself."""
        raise BrokenPipeError


@dataclass
class Hanging:
    """A paragraph that stands to the right of its `lead`, with no padding at the ends of its lines."""

    lead: Text | str
    body: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        lead = self.lead
        for line in self.body.wrap(console, max(options.max_width - len(lead), 2)):
            line.rstrip()
            yield Text.assemble(lead, line)
            lead = " " * len(lead)


def open_console(stream: BinaryIO) -> Console:
    """A console that writes UTF-8 to `stream`, and reads no markup or emoji codes in what it prints."""
    file = cast(IO[str], codecs.getwriter("utf-8")(stream, "replace"))
    return _Console(file=file, markup=False, emoji=False, highlight=False)
