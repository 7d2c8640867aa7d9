"""The input formats, and how an input's format is told."""

import re
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from pathlib import PurePath

from senttool.errors import BrokenFile, InputError
from senttool.readers import delimited, json_files, placeholder, text
from senttool.readers.source import Source
from senttool.records import Record

FORMATS = (
    "jsonl",
    "json",
    "csv",
    "tsv",
    "xlsx",
    "text",
    "seg",
    "xml",
    "semeval",
    "athar",
    "jats",
    "tei",
    "semantic-scholar",
)
_EXTENSIONS = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "json"),
    **dict.fromkeys((".xml", ".nxml", ".tei"), "xml"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    ".csv": "csv",
}
_TAB_EXTENSIONS = (".tsv", ".tab")
_TEXT_EXTENSIONS = (".txt", ".text", ".md")
_XML_ROOTS = {
    **dict.fromkeys(("sentences", "sentence", "Reviews", "Review"), "semeval"),
    **dict.fromkeys(("article", "pmc-articleset", "OAI-PMH"), "jats"),
    **dict.fromkeys(("TEI", "teiCorpus"), "tei"),
}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as .xlsx without a password, or as CSV",
    b"%PDF-": "a PDF. GROBID turns a paper into TEI XML, which senttool reads",
    b"PAR1\x15": "a Parquet file. Export it as JSONL or CSV",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"\xfd7zXZ": "compressed with xz. Pipe it in through xzcat",
    b"BZh91AY": "compressed with bzip2. Pipe it in through bzcat",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard. Pipe it in through zstdcat",
}
_ZIP = b"PK\x03\x04"
_XML_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>)*+<(?:[\w.-]+:)?([\w.-]+)[\s/>]", re.DOTALL
)
_XML_PROLOG = re.compile(r"\s*<(?:\?xml|!DOCTYPE|!--)")
_ATHAR_ROW = re.compile(r"(?:(?:#[^\r\n]*|[ \t]*)[\r\n]+)*+[^\t\r\n]+\t[^\t\r\n]+\t[opn]\t[^\t\r\n]*(?:[\r\n]|\Z)")
_LINE = re.compile(r"\s*+[^\r\n]++[\r\n]")
_PAPER_KEYS = {"citingPaper", "citedPaper"}


def read_source(source: Source) -> Iterator[Record]:
    """The records of an input. A reader that needs a heavy library is imported only for a file of its own."""
    format = source.options.format or _detect(source)
    match _xml_format(source) if format == "xml" else format:
        case "jsonl" | "json" | "semantic-scholar":
            return _read_json(source)
        case "csv":
            return delimited.read(source)
        case "tsv":
            return delimited.read_tabs(source)
        case "text":
            return text.read(source)
        case "seg":
            return placeholder.read(source)
        case name:
            return import_module(f"senttool.readers.{name}").read(source)


def _detect(source: Source) -> str:
    for magic, kind in _UNREADABLE.items():
        if source.magic.startswith(magic):
            raise InputError(f"cannot read {source.name}: it is {kind}.")
    extension = PurePath(source.name.lower().removesuffix(".gz")).suffix
    if source.magic.startswith(_ZIP):
        return "xlsx"
    if extension in _EXTENSIONS:
        return _EXTENSIONS[extension]
    head = source.peek(_shows_format)
    delimiter = None if head.lstrip().startswith("{") else delimited.sniff(head, source.options.text)
    if _ATHAR_ROW.match(head) and not delimiter:
        return "athar"
    if extension in _TAB_EXTENSIONS or delimiter == "\t":
        return "tsv"
    if placeholder.PLACEHOLDER in head.lstrip().partition("\n")[0] and not head.lstrip().startswith("{"):
        return "seg"
    return "text" if extension in _TEXT_EXTENSIONS else _detect_without_extension(head, delimiter)


def _shows_format(head: str) -> bool:
    """One line is enough, unless it only opens an array. JSON need not end its line."""
    return head.startswith(("{", "[{")) or (bool(_LINE.match(head)) and head.strip() != "[")


def _detect_without_extension(head: str, delimiter: str | None) -> str:
    if head.lstrip().startswith("{") or json_files.ARRAY_START.match(head):
        return "json"
    root = _XML_ROOT.match(head)
    if _XML_PROLOG.match(head) or (root and root[1] in _XML_ROOTS):
        return "xml"
    return "csv" if delimiter else "text"


def _xml_format(source: Source) -> str:
    root = _XML_ROOT.match(source.peek(_XML_ROOT.match))
    if root is None:
        raise BrokenFile("broken XML: the file has no root element", 1)
    if root[1] not in _XML_ROOTS:
        raise BrokenFile(
            f"XML with the root <{root[1]}> is not SemEval, JATS or TEI; if it wraps one, name that with --from",
            1,
        )
    return _XML_ROOTS[root[1]]


def _read_json(source: Source) -> Iterator[Record]:
    records = json_files.read(source)
    if (first := next(records, None)) is None:
        return
    records = chain([first], records)
    if source.options.format == "semantic-scholar" or (not source.options.format and _is_reply(first)):
        from senttool.readers import semantic_scholar

        records = semantic_scholar.read(records, source)
    yield from records


def _is_reply(record: Record) -> bool:
    """Whether this is a page of Semantic Scholar's citations or references, or one item of a page."""
    page = record.fields.get("data")
    if "text" in record.fields:
        return False
    if page == []:
        return "offset" in record.fields
    item = page[0] if isinstance(page, list) else record.fields
    return isinstance(item, dict) and not _PAPER_KEYS.isdisjoint(item)
