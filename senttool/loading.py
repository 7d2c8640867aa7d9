"""From a checked model folder to a backend."""

from senttool.backend import Backend
from senttool.bundle import Bundle
from senttool.errors import ModelError, SenttoolError, UsageError, require_extra


def choose_device(bundle: Bundle, device: str) -> str:
    """Resolve `auto`, and refuse a GPU that is not there or that the model cannot use."""
    if device not in ("auto", "cpu", "cuda"):
        raise UsageError(f"there is no device {device!r}. Choose auto, cpu or cuda.")
    if device == "cpu":
        return device
    try:
        _require_gpu(bundle)
    except UsageError:
        if device == "cuda":
            raise
        return "cpu"
    return "cuda"


def load_backend(bundle: Bundle, device: str = "cpu", *, batched: bool = False) -> Backend:
    """With `batched`, a torch model on a CPU runs faster, and its last digits depend on the batch."""
    kind = bundle.meta["backend"]
    try:
        if kind == "atp":
            from senttool.atp import loading as atp

            return atp.load(bundle, device, batched=batched)
        if kind == "tfidf":
            from senttool.tfidf import loading as tfidf

            return tfidf.load(bundle)
    except (SenttoolError, MemoryError, ImportError):
        raise
    except Exception as error:  # each library has its own errors for a file that it cannot read
        raise bundle.damaged(f"it does not load ({type(error).__name__}: {error})") from error
    raise ModelError(
        f"the model {bundle.path} needs the backend {kind!r}, which this senttool lacks. Upgrade senttool."
    )


def _require_gpu(bundle: Bundle) -> None:
    if bundle.meta["backend"] != "atp":
        raise UsageError(f"the model {bundle.path} runs only on a CPU. Leave out --device cuda.")
    require_extra("torch", "--device cuda", "torch")
    from senttool.atp import devices

    devices.choose_device("cuda")
