"""Sentiment toward the aspects of a review and the works that a paper cites.

model = senttool.load("absa")
model.predict("The price is reasonable although the service is poor.")
"""

from typing import TYPE_CHECKING, Any

from senttool.errors import BadRecord, InputError, ModelError, SenttoolError, UsageError
from senttool.version import VERSION as __version__

if TYPE_CHECKING:
    from senttool.api import Item, Model, load
else:

    def __getattr__(name: str) -> Any:
        """Import the interface when it is first used, so that the command line starts without it."""
        if name not in __all__:
            raise AttributeError(f"module 'senttool' has no attribute {name!r}")
        from senttool import api

        return getattr(api, name)


__all__ = [
    "BadRecord",
    "InputError",
    "Item",
    "Model",
    "ModelError",
    "SenttoolError",
    "UsageError",
    "__version__",
    "load",
]
