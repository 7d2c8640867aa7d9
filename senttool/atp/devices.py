"""Where torch computes, and in what precision."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import torch

from senttool.errors import UsageError


def choose_device(name: str) -> torch.device:
    """`auto` is the GPU if there is one."""
    if name != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if name == "cuda":
        cause = "finds no GPU" if torch.version.cuda else "was built without CUDA"
        raise UsageError(f"--device cuda needs an NVIDIA GPU, and this torch {cause}. Use --device cpu or auto.")
    return torch.device("cpu")


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    """Multiply matrices in bfloat16 where the hardware has it. Its range is float32's, so no loss scaling is needed."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums come out the same to the last bit only with the same number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
