"""Draw docs/picture.svg from the real output of the commands that it shows: python docs/make_picture.py"""

import io
import os
import subprocess
import sysconfig
from pathlib import Path

from rich.console import CONSOLE_SVG_FORMAT, Console
from rich.terminal_theme import DEFAULT_TERMINAL_THEME
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 100
COMMANDS = (
    "echo 'The price is reasonable although the service is poor.' | senttool predict absa --explain",
    "senttool predict absa examples/reviews.csv | senttool summarize --sort negative --top 4",
)


def run(command: str) -> Text:
    """What the command draws on a terminal."""
    terminal = {"FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm-256color", "COLUMNS": str(WIDTH)}
    path = os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"]))
    environment = os.environ | terminal | {"PATH": path}
    drawn = subprocess.check_output(f"{command} --format table", shell=True, cwd=ROOT, env=environment)
    return Text.from_ansi(drawn.decode().rstrip("\n"))


def main() -> None:
    console = Console(file=io.StringIO(), record=True, width=WIDTH)
    parts = (Text.assemble((f"$ {command}\n", "bold"), run(command)) for command in COMMANDS)
    console.print(Text("\n\n").join(parts))
    # rich's template would fetch a font from the web.
    template = CONSOLE_SVG_FORMAT[: CONSOLE_SVG_FORMAT.index("@font-face")]
    template += CONSOLE_SVG_FORMAT[CONSOLE_SVG_FORMAT.index(".{unique_id}-matrix") :]
    template = template.replace("Fira Code,", "Menlo, Consolas, DejaVu Sans Mono,")
    console.save_svg(str(ROOT / "docs/picture.svg"), title="", theme=DEFAULT_TERMINAL_THEME, code_format=template)


if __name__ == "__main__":
    main()
