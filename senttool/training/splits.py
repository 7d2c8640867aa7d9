"""Splits that keep equal texts, and the examples of one group, on one side."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from senttool.errors import InputError
from senttool.seen import text_hash
from senttool.training.examples import Example


def split(examples: Sequence[Example], seed: int, fraction: float = 0.15) -> tuple[list[Example], list[Example]]:
    """The training part and the held-out part, each in input order and with about the same mix of labels."""
    parts = partition(examples, (1 - fraction, fraction), seed)
    return (
        [example for example, part in zip(examples, parts, strict=True) if part == 0],
        [example for example, part in zip(examples, parts, strict=True) if part == 1],
    )


def partition(examples: Sequence[Example], shares: Sequence[float], seed: int) -> list[int]:
    """For each example, the index of the share that it falls in. No share is left empty.

    Groups are ignored where they cannot be dealt out in these shares at all, as when every row is from one paper.
    """
    clusters = _clusters(examples, by_group=True)
    if len(clusters) < len(shares) or max(map(len, clusters)) > (1 - min(shares) / 2) * len(examples):
        clusters = _clusters(examples, by_group=False)
    if len(clusters) < len(shares):
        raise InputError(
            f"the data has {len(clusters)} distinct labelled text(s), too few to split in {len(shares)}. Label more."
        )
    random.Random(seed).shuffle(clusters)
    # Clusters that could overfill a part go first, while the rest can still make up for them.
    large = min(shares) * len(examples) / 4
    clusters.sort(key=lambda cluster: -len(cluster) if len(cluster) > large else 0)
    dealt = _deal([_label_counts(examples, cluster) for cluster in clusters], shares, large)
    parts = [0] * len(examples)
    for cluster, part in zip(clusters, dealt, strict=True):
        for index in cluster:
            parts[index] = part
    return parts


def _clusters(examples: Sequence[Example], *, by_group: bool) -> list[list[int]]:
    """The indices of examples that are linked by equal text or, if asked, by group."""
    parent = list(range(len(examples)))

    def root(index: int) -> int:
        while parent[index] != index:
            parent[index] = parent[parent[index]]
            index = parent[index]
        return index

    first: dict[Hashable, int] = {}
    for index, example in enumerate(examples):
        for key in (text_hash(example.text), example.group if by_group else None):
            if key is not None:
                parent[root(index)] = root(first.setdefault(key, index))
    clusters = defaultdict(list)
    for index in range(len(examples)):
        clusters[root(index)].append(index)
    return list(clusters.values())


def _label_counts(examples: Sequence[Example], cluster: list[int]) -> Counter[str | None]:
    return Counter(label for index in cluster for label in [t.label for t in examples[index].targets] or [None])


def _deal(clusters: list[Counter[str | None]], shares: Sequence[float], large: float) -> list[int]:
    """Give each cluster to the part that is least full of its labels, rare labels counting most.

    Only a `large` cluster's size counts: otherwise a small part would get the small clusters alone.
    """
    totals: Counter[str | None] = Counter()
    for counts in clusters:
        totals.update(counts)
    filled: list[Counter[str | None]] = [Counter() for _ in shares]
    dealt = []
    for counts in clusters:
        added = counts if counts.total() > large else Counter(counts.keys())
        fullness = [
            sum(n * (held[label] + added[label] / 2) / totals[label] ** 2 for label, n in counts.items()) / share
            for held, share in zip(filled, shares, strict=True)
        ]
        dealt.append(fullness.index(min(fullness)))
        filled[dealt[-1]].update(counts)
    for empty in sorted(set(range(len(shares))) - set(dealt)):
        sizes = Counter(dealt)
        spare = (index for index, part in enumerate(dealt) if sizes[part] > 1)
        dealt[min(spare, key=lambda i: sum(count / totals[label] for label, count in clusters[i].items()))] = empty
    return dealt
