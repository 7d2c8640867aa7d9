"""A torch network to and from its model folder."""

import json
from pathlib import Path

from safetensors.torch import load_file, save_file

from senttool.atp import files
from senttool.atp.encoders import ElmoEncoder, Encoder, TransformerEncoder
from senttool.atp.export import export_network, load_exported
from senttool.atp.network import Network
from senttool.atp.pieces import Pieces
from senttool.atp.settings import ELMO, Settings
from senttool.bundle import Bundle


def save_network(network: Network, folder: Path, export: bool) -> None:
    """Store the weights once: in the int8 export, or as they are."""
    encoder = network.reader.encoder
    (folder / files.ENCODER).write_text(json.dumps(encoder.description(), indent=2) + "\n", encoding="utf-8")
    if isinstance(encoder, TransformerEncoder):
        (folder / files.TOKENIZER).write_text(encoder.pieces.json, encoding="utf-8")
    if export:
        export_network(network.cpu(), folder)
    else:
        save_file(
            {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}, folder / files.WEIGHTS
        )
        (folder / files.WEIGHTS).chmod((folder / files.ENCODER).stat().st_mode)  # safetensors ignores the umask


def load_network(bundle: Bundle, settings: Settings) -> Network:
    """Rebuild a model's torch module, in evaluation mode. `settings` must give it the same shape."""
    description = json.loads(bundle.file(files.ENCODER).read_bytes())
    encoder: Encoder
    if settings.encoder == ELMO:
        from senttool.atp.elmo import Elmo

        encoder = ElmoEncoder(Elmo(description))
    else:
        pieces = Pieces(bundle.file(files.TOKENIZER).read_text(encoding="utf-8"))
        encoder = TransformerEncoder.described(description, pieces)
    network = Network(encoder, settings, len(bundle.labels))
    if bundle.has(files.WEIGHTS):
        network.load_state_dict(load_file(bundle.file(files.WEIGHTS)))
    else:
        load_exported(network, bundle)
    return network.eval()
