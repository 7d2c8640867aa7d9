"""Dependency trees as lists of heads, in which the root is its own head."""

from collections.abc import Sequence


def tree_distances(heads: Sequence[int], inside: range) -> list[int]:
    """Each word's path length to the nearest word of `inside`, ignoring direction; -1 where there is no path."""
    neighbours: list[list[int]] = [[head] for head in heads]
    for word, head in enumerate(heads):
        neighbours[head].append(word)
    distances = [0 if word in inside else -1 for word in range(len(heads))]
    queue = list(inside)
    for word in queue:
        for neighbour in neighbours[word]:
            if distances[neighbour] < 0:
                distances[neighbour] = distances[word] + 1
                queue.append(neighbour)
    return distances
