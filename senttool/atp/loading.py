"""Opens an ATP model on the runtime that suits it."""

from senttool.atp import files
from senttool.atp.aspects import AspectBackend
from senttool.atp.citations import CitationBackend
from senttool.atp.engine import Engine
from senttool.atp.onnx_engine import OnnxEngine
from senttool.atp.reading import SentenceReader
from senttool.atp.settings import Settings
from senttool.backend import Backend
from senttool.bundle import Bundle
from senttool.errors import require_extra

GPU_BATCH_SIZE = 256
CPU_BATCH_SIZE = 32


def load(bundle: Bundle, device: str = "cpu", *, batched: bool = False) -> Backend:
    """On a CPU, run the export if there is one. Otherwise run the torch module."""
    if device == "cpu" and bundle.has(files.READER_GRAPH):
        return backend_over(OnnxEngine(bundle), bundle)
    require_extra("torch", "this model" if device == "cpu" else f"--device {device}", "torch", "transformers", "onnx")
    from senttool.atp.devices import choose_device

    on_gpu = choose_device(device).type == "cuda"
    if not on_gpu and bundle.has(files.READER_GRAPH):
        return load(bundle)
    return load_in_torch(bundle, device, GPU_BATCH_SIZE if on_gpu else CPU_BATCH_SIZE if batched else 1)


def load_in_torch(bundle: Bundle, device: str, batch_size: int) -> Backend:
    from senttool.atp.devices import choose_device
    from senttool.atp.storage import load_network
    from senttool.atp.torch_engine import TorchEngine

    network = load_network(bundle, Settings.from_json(bundle.meta["settings"]))
    return backend_over(TorchEngine(network.to(choose_device(device)), batch_size), bundle)


def backend_over(engine: Engine, bundle: Bundle) -> Backend:
    reader = SentenceReader(engine, Settings.from_json(bundle.meta["settings"]))
    if bundle.meta["task"] == "citation":
        return CitationBackend(reader, bundle.meta["calibration"]["bias"])
    return AspectBackend(reader)
