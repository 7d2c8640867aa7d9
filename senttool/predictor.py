"""Records in, predicted records out."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial

from senttool.annotator import Annotator, Settings, as_work, attach
from senttool.backend import Backend
from senttool.bundle import Bundle
from senttool.errors import UsageError, require_extra
from senttool.fields import Fields
from senttool.loading import choose_device
from senttool.ordered import PoolOpener, map_in_order
from senttool.records import Record
from senttool.workers import local_pool

# Characters of text in a batch. On a CPU each is about a tenth of a second of work.
_NETWORK_BATCH = 6_000
_LINEAR_BATCH = 150_000
_GPU_BATCH = 500_000
_CLUSTER_FACTOR = 4
"""A cluster's round trips cost more than a pipe's."""


def predict_records(
    records: Iterable[Record],
    bundle: Bundle,
    fields: Fields,
    settings: Settings,
    *,
    jobs: int | None = 1,
    device: str = "cpu",
    cluster: str | None = None,
    backend: Backend | None = None,
    prompt: bool = True,
    on_unnamed: Callable[[], object] = lambda: None,
) -> Generator[Record, None, None]:
    """Yield each record, in order, with its prediction or its error.

    `jobs` of None is one per usable core. `backend` is the model if it is already loaded. Without `prompt`, `records`
    is read in the caller's thread, a batch at a time. `on_unnamed` is called for each record that was to name its
    aspects and names none.
    """
    if cluster and device == "cuda":
        raise UsageError("a cluster's workers use their CPUs. Leave out --device cuda or --cluster.")
    device = "cpu" if cluster else choose_device(bundle, device)
    batch = _GPU_BATCH if device == "cuda" else _LINEAR_BATCH if bundle.meta["backend"] == "tfidf" else _NETWORK_BATCH
    open_pool: PoolOpener
    if cluster:
        require_extra("cluster", "--cluster", "distributed")
        from senttool.cluster import ClusterPool

        open_pool, batch = (lambda _is_small: ClusterPool(cluster, bundle, settings)), batch * _CLUSTER_FACTOR
    else:
        here = partial(Annotator, bundle, settings, device, backend)
        open_pool = local_pool(partial(Annotator, bundle, settings), 1 if device == "cuda" else jobs, here)

    works = as_work(records, bundle.meta["task"], fields, settings, on_unnamed)
    with closing(map_in_order(works, open_pool, batch, prompt=prompt)) as answered:
        for record, answer in answered:
            if answer is not None:
                attach(record, answer, settings)
            yield record
