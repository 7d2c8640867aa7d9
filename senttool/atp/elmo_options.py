"""The part of ELMo's `options.json` that gives the network its shape."""

from typing import Any, NamedTuple


class Shape(NamedTuple):
    character_size: int
    characters: int
    filters: list[tuple[int, int]]
    activation: str
    highways: int
    cells: int
    projection: int
    cell_clip: float
    projection_clip: float


def read_shape(options: Any) -> Shape:
    """Raises ValueError with the name of the first option that is missing or unusable."""

    def option(path: str, expected: str, is_valid: Any, optional: bool = False) -> Any:
        value = options
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is None and not optional:
            raise ValueError(f"`{path}` is missing")
        if value is not None and not is_valid(value):
            raise ValueError(f"`{path}` must be {expected}")
        return value

    def count(path: str, least: int = 1) -> int:
        return int(option(path, f"a whole number from {least} up", lambda value: _is_count(value, least)))

    def clip(path: str) -> float:
        return option(path, "null or a number from 0 up", _is_limit, optional=True) or float("inf")

    characters = count("char_cnn.max_characters_per_token", least=3)
    option("lstm.use_skip_connections", "true", lambda value: value is True)
    option("lstm.n_layers", "2, as in every published model", lambda value: value == 2)
    filters = option(
        "char_cnn.filters", "a list of [width, count] pairs", lambda value: _are_filters(value, characters)
    )
    return Shape(
        character_size=count("char_cnn.embedding.dim"),
        characters=characters,
        filters=[(width, number) for width, number in filters],
        activation=option("char_cnn.activation", '"relu" or "tanh"', lambda value: value in ("relu", "tanh")),
        highways=count("char_cnn.n_highway", least=0),
        cells=count("lstm.dim"),
        projection=count("lstm.projection_dim"),
        cell_clip=clip("lstm.cell_clip"),
        projection_clip=clip("lstm.proj_clip"),
    )


def _is_count(value: Any, least: int = 1) -> bool:
    return type(value) is int and value >= least


def _is_limit(value: Any) -> bool:
    return type(value) in (int, float) and value >= 0


def _are_filters(value: Any, characters: int) -> bool:
    return (
        bool(value)
        and isinstance(value, list)
        and all(
            isinstance(pair, list) and len(pair) == 2 and all(map(_is_count, pair)) and pair[0] <= characters
            for pair in value
        )
    )
