"""Write a man page for each command: python man/generate.py

Summaries, options and examples come from the Typer app. `notes/PAGE.roff`, if there is one, follows the options.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from senttool.cli.app import app

FOLDER = Path(__file__).parent
_CHOICES = re.compile(r"[\w-]+(?:\|[\w-]+)+")
_ESCAPES = str.maketrans({"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha"})


def commands(command: Any = None, name: str = "senttool") -> Iterator[tuple[str, Any]]:
    """Each command and group of commands, with its full name."""
    command = command or typer.main.get_command(app)
    yield name, command
    for word, child in sorted(getattr(command, "commands", {}).items()):
        yield from commands(child, f"{name} {word}")


def pages() -> dict[str, str]:
    """The text of each section 1 page, by its file's name."""
    return {f"{_page_name(name)}.1": "\n".join(_page(name, command)) + "\n" for name, command in commands()}


def _page(name: str, command: Any) -> Iterator[str]:
    paragraphs, examples = _split_help(command)
    children = list(commands(command, name))[1:]
    yield r".\" Written by man/generate.py from the help texts and man/notes/. Edit those."
    yield f'.TH {_escape(_page_name(name).upper())} 1 "" senttool "senttool manual"\n.nh\n.ad l'
    yield f".SH NAME\n{_escape(_page_name(name))} \\- {_escape(_summary(command))}"
    arguments = [parameter for parameter in command.params if parameter.param_type_name == "argument"]
    operands = ["COMMAND ..."] if children else [_operand(argument) for argument in arguments]
    yield f".SH SYNOPSIS\n.B {name}\n{_emphasise(' '.join(['[OPTION]...', *operands]))}"
    yield ".SH DESCRIPTION\n" + "\n.PP\n".join(map(_emphasise_options, paragraphs))
    for argument in arguments:
        yield f".TP\n{_emphasise(argument.metavar)}\n{_emphasise_options(argument.help)}"
    if children:
        yield ".SH COMMANDS"
        for child_name, child in children:
            if not hasattr(child, "commands"):
                yield f".TP\n.BR {_escape(_page_name(child_name))} (1)\n{_escape(_summary(child))}"
    yield ".SH OPTIONS"
    context = command.context_class(command)
    for parameter in command.params:
        if parameter.param_type_name == "option" and not parameter.hidden:
            yield _option(parameter, context)
    yield ".TP\n\\fB\\-h\\fR, \\fB\\-\\-help\\fR\nShow a short help and exit."
    notes = FOLDER / "notes" / f"{_page_name(name)}.roff"
    if notes.exists():
        yield notes.read_text(encoding="utf-8").rstrip()
    yield ".SH EXAMPLES\n.EX\n" + "\n".join(map(_escape, examples)) + "\n.EE"
    yield ".SH SEE ALSO\n" + ("" if name == "senttool" else ".BR senttool (1),\n") + r".BR senttool\-records (5)"


def _split_help(command: Any) -> tuple[list[str], list[str]]:
    """The paragraphs of a command's help, and the lines of its example."""
    prose, _, example = command.help.replace("\b", "").partition("Example:")
    paragraphs = [" ".join(paragraph.split()) for paragraph in prose.strip().split("\n\n")]
    return paragraphs, [line.strip() for line in example.strip().splitlines()]


def _summary(command: Any) -> str:
    sentence = _split_help(command)[0][0].partition(". ")[0].removesuffix(".")
    return sentence[0].lower() + sentence[1:]


def _operand(argument: Any) -> str:
    return argument.metavar if argument.metavar.startswith("[") else f"[{argument.metavar}]..."


def _option(option: Any, context: Any) -> str:
    """Built from the option's own attributes, since the layout of --help changes between versions of Typer."""
    heading = ", ".join(rf"\fB{_escape(flag)}\fR" for flag in (*option.opts, *option.secondary_opts))
    description = option.help
    if not option.is_flag:
        choices = _CHOICES.search(option.get_help_record(context)[0])
        heading += " " + _emphasise(option.metavar or (choices[0] if choices else "VALUE"))
        if option.default not in (None, (), []):
            description += f" The default is {option.default}."
    return f".TP\n{heading}\n{_emphasise_options(description)}"


def _page_name(name: str) -> str:
    return name.replace(" ", "-")


def _escape(text: str) -> str:
    """Text that roff prints as it is, in ASCII, so that a copied command works."""
    escaped = re.sub(r"[^\0-~]", lambda letter: rf"\[u{ord(letter[0]):04X}]", text.translate(_ESCAPES))
    return rf"\&{escaped}" if escaped.startswith(".") else escaped


def _emphasise(syntax: str) -> str:
    """Placeholders in italics."""
    return re.sub(r"\b[A-Z]+\b", r"\\fI\g<0>\\fR", _escape(syntax))


def _emphasise_options(text: str) -> str:
    """Options and `quoted` names in bold."""
    bold = re.sub(r"\\-\\-[a-z]+(?:\\-[a-z]+)*", r"\\fB\g<0>\\fR", _escape(text))
    return re.sub(r"\\\(ga(.+?)\\\(ga", r"\\fB\1\\fR", bold)


def main() -> None:
    for old in FOLDER.glob("*.1"):
        old.unlink()
    for file_name, text in pages().items():
        (FOLDER / file_name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
