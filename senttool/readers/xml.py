"""The one way that XML is parsed: streamed, within limits, and without loading a DTD or an entity."""

import html.entities
from collections.abc import Iterator
from typing import Any

from lxml import etree

from senttool.errors import BrokenFile
from senttool.readers.source import RECORD_TOO_LARGE, Source
from senttool.records import MAX_RECORD_BYTES

MAX_NODES = 1_000_000
"""Tags, attributes and entities in one sentence or paper."""


class _LoadNothing(etree.Resolver):
    """Without `collect_ids`, libxml2 asks for the external DTD in spite of `load_dtd`."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string("", context)


def iter_xml(source: Source, name: str) -> Iterator[Any]:
    """Each outermost element with this local name, whole. It is emptied when the next one is asked for."""
    tag = f"{{*}}{name}"
    parser = etree.XMLPullParser(
        tag=tag,
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,  # The papers of a corpus repeat each other's ids.
    )
    parser.resolvers.add(_LoadNothing())
    size = nodes = 0
    line = 1
    for block in _from_first_tag(source):
        size += len(block)
        nodes += sum(map(block.count, b"<=&"))
        if size > MAX_RECORD_BYTES:
            raise BrokenFile(RECORD_TOO_LARGE, line)
        if nodes > MAX_NODES:
            raise BrokenFile(f"the record has more than the limit of {MAX_NODES:,} XML tags and attributes", line)
        line += block.count(b"\n")
        failure = _feed(parser, block)
        for _, element in parser.read_events():
            if next(element.iterancestors(tag), None) is None:
                _spell_entities(element)
                yield element
                _discard(element)
                size = nodes = 0
        if failure:
            raise failure


def _from_first_tag(source: Source) -> Iterator[bytes]:
    """The blocks of the document, and an empty one at its end. The declaration may follow blank lines."""
    head = source.peek(lambda head: "?>" in head or head.count(">") > 1)
    blocks = source.blocks()
    first = next(blocks, b"")
    if head.lstrip().startswith("<?xml"):
        start = first.index(b"<")
        first = first[start:].replace(b"?>", b"?>" + first[:start], 1)
    yield first
    yield from blocks
    yield b""


def _feed(parser: Any, block: bytes) -> BrokenFile | None:
    """The failure is returned, so that the elements before it can be given out first."""
    try:
        parser.feed(block) if block else parser.close()
    except etree.XMLSyntaxError as error:
        if "XML_PARSE_HUGE" in error.msg:
            return BrokenFile("the XML is over the limit of 256 levels, or of 10 MB in one text", error.lineno or 1)
        return BrokenFile(f"broken XML: {error.msg}", error.lineno or 1)
    # When it resolves no entities, lxml lets a fatal error about one pass, and would go on as if in a new file.
    for entry in parser.feed_error_log.filter_from_fatals():
        return BrokenFile(f"broken XML: {entry.message}", entry.line)
    return None


def _spell_entities(element: Any) -> None:
    """Put in the characters of the named entities that a DTD would have defined."""
    for parent in dict.fromkeys(entity.getparent() for entity in element.iter(etree.Entity)):
        runs: list[tuple[Any, list[str]]] = [(None, [parent.text or ""])]
        for child in parent:
            if child.tag is not etree.Entity:
                runs.append((child, [child.tail or ""]))
            elif letters := html.entities.html5.get(f"{child.name};"):
                runs[-1][1].extend((letters, child.tail or ""))
            else:
                raise BrokenFile(
                    f"the XML uses the entity {child.text}, and entities are not loaded", parent.sourceline
                )
        parent.text = "".join(runs[0][1])
        for child, pieces in runs[1:]:
            child.tail = "".join(pieces)
        for entity in list(parent.iterchildren(etree.Entity)):
            parent.remove(entity)


def _discard(element: Any) -> None:
    element.clear()
    for node in (element, *element.iterancestors()):
        while node.getparent() is not None and node.getprevious() is not None:
            del node.getparent()[0]
