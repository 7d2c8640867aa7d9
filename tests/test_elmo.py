"""ELMo against AllenNLP's own outputs and a plain NumPy reading of the formulas, and its files when they are wrong."""

import json
import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
import torch
from elmo_weights import elmo_options, write_elmo

from senttool.atp import elmo as elmo_module
from senttool.atp.elmo import Elmo, ScalarMix, character_ids
from senttool.atp.elmo_files import load_elmo
from senttool.errors import ModelError

SENTENCES = [["The", "soup", "was", "cold", "."], [], ["Āt", "x" * 70, "\ud83d"], ["Good"]]


@pytest.fixture(scope="module")
def reference():
    folder = os.environ.get("SENTTOOL_ELMO_FIXTURES")
    if not folder:
        pytest.skip("set SENTTOOL_ELMO_FIXTURES to a copy of AllenNLP's test_fixtures/elmo")
    return Path(folder), load_elmo(Path(folder, "options.json"), Path(folder, "lm_weights.hdf5"))


@pytest.fixture
def files(tmp_path):
    return write_elmo(tmp_path)


def stored(path, name):
    with h5py.File(path) as file:
        return file[name][...]


def test_token_vectors_match_allennlp(reference):
    folder, elmo = reference
    words = (folder / "vocab_test.txt").read_text(encoding="utf-8").split()
    expected = stored(folder / "elmo_token_embeddings.hdf5", "embedding")
    np.testing.assert_allclose(elmo.token_vectors(words), expected, atol=1e-5, rtol=0)


def test_all_30_sentences_match_allennlp(reference):
    folder, elmo = reference
    batches = list(zip(*json.loads((folder / "sentences.json").read_bytes()), strict=True))
    assert np.shape(batches) == (10, 3)
    state = None  # AllenNLP made these outputs with the state carried from batch to batch.
    for number, batch in enumerate(batches):
        layers, state = elmo([sentence.split() for sentence in batch], state)
        for row, found in enumerate(layers):
            expected = np.hstack(stored(folder / f"lm_embeddings_{row}.hdf5", str(number)))
            np.testing.assert_allclose(found[:, 2], expected, atol=1e-5, rtol=0)


def numpy_layers(weights, direction, inputs, clip):
    """One direction, a step at a time. Also returns the largest cell and output values before clipping."""
    layers, largest = [inputs], np.zeros(2)
    for layer in range(2):
        cell = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        matrix, bias, projection = (stored(weights, f"{cell}/{name}") for name in ("W_0", "B", "W_P_0"))
        c, h, outputs = np.zeros(projection.shape[0]), np.zeros(projection.shape[1]), []
        for x in layers[-1]:
            i, j, f, o = np.split(np.hstack([x, h]) @ matrix + bias, 4)
            raw_c = c / (1 + np.exp(-f - 1)) + np.tanh(j) / (1 + np.exp(-i))
            c = raw_c.clip(-clip, clip)
            raw_h = (np.tanh(c) / (1 + np.exp(-o))) @ projection
            h = raw_h.clip(-clip, clip)
            largest = np.maximum(largest, [abs(raw_c).max(), abs(raw_h).max()])
            outputs.append(h + x if layer else h)
        layers.append(np.array(outputs))
    return np.stack(layers, 1), largest


@pytest.mark.parametrize("clip", [0.25, None, 0])
def test_all_layers_follow_the_formulas_where_clipping_bites(tmp_path, clip):
    options = elmo_options()
    options["lstm"] |= {"cell_clip": clip, "proj_clip": clip}
    paths = write_elmo(tmp_path, options, scale=1.5)
    elmo = load_elmo(*paths)
    tokens = elmo.token_vectors(["<S>", *SENTENCES[0], "</S>"]).numpy()
    ahead, largest = numpy_layers(paths[1], 0, tokens, clip or np.inf)
    back, _ = numpy_layers(paths[1], 1, tokens[::-1], clip or np.inf)
    assert (largest > 0.25).all()
    np.testing.assert_allclose(elmo.layers(SENTENCES)[0], np.concatenate([ahead, back[::-1]], -1)[1:-1], atol=1e-4)


def test_character_ids():
    assert character_ids("Āt", 7) == [258, 196, 128, 116, 259, 260, 260]
    assert character_ids("<S>", 4) == [258, 256, 259, 260]
    assert character_ids("\ud83d.", 4) == [258, 46, 259, 260]
    assert character_ids("aé", 4) == [258, 97, 195, 259]


def test_a_sentence_does_not_depend_on_what_came_before(files, monkeypatch):
    fresh = [load_elmo(*files).layers([words])[0] for words in SENTENCES]
    monkeypatch.setattr(elmo_module, "_CACHED_WORDS", 3)
    monkeypatch.setattr(elmo_module, "_WORDS_AT_ONCE", 10)
    elmo = load_elmo(*files)
    for words, alone, together in zip(SENTENCES, fresh, elmo.layers(SENTENCES), strict=True):
        assert alone.shape == (len(words), 3, elmo.size)
        assert torch.equal(elmo.layers([words])[0], alone)
        torch.testing.assert_close(together, alone)
    assert len(elmo._cache) == 3


def test_each_word_is_encoded_once(files):
    elmo, encoded = load_elmo(*files), []
    elmo.tokens.register_forward_hook(lambda _module, inputs, _output: encoded.extend(inputs))
    elmo.layers([["a", "b", "a"], ["b"]])
    elmo.layers([["a"]])
    assert sorted(encoded) == ["</S>", "<S>", "a", "b"]


def test_it_is_frozen_and_rebuilds_from_options_and_state(files):
    elmo = load_elmo(*files)
    copy = Elmo(elmo.options)
    copy.layers(SENTENCES)  # Vectors cached from the old weights must not survive.
    copy.load_state_dict(elmo.state_dict())
    assert torch.equal(copy.layers(SENTENCES)[0], elmo.layers(SENTENCES)[0])
    assert not any(parameter.requires_grad for parameter in elmo.parameters())


def test_the_mix_starts_as_a_mean_and_learns():
    mix, layers = ScalarMix(3), torch.arange(24.0).reshape(2, 3, 4)
    torch.testing.assert_close(mix(layers), layers.mean(1))
    mix(layers).sum().backward()
    assert mix.gamma.grad > 0
    assert mix.weights.grad[0] < 0 < mix.weights.grad[2]


def test_loading_needs_no_h5py(files):
    code = "import sys; sys.modules['h5py'] = None; from senttool.atp.elmo_files import *; "
    code += "print(load_elmo(*sys.argv[1:]).size)"
    assert subprocess.check_output([sys.executable, "-c", code, *files], text=True) == "12\n"


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (elmo_options(cells=10**7), r"W_0 has the shape \(12, 48\), not \(12, 40000000\)"),
        (elmo_options(highways=1), "they hold CNN_high_1"),
        (elmo_options(highways=3), "they have no CNN_high_2/W_carry"),
        ({}, "`char_cnn.max_characters_per_token` is missing"),
        ([1], "is missing"),
        (elmo_options(cells="12"), "`lstm.dim` must be a whole number"),
        (elmo_options(filters=[(51, 2)]), "`char_cnn.filters` must be"),
        (elmo_options() | {"lstm": {"use_skip_connections": False}}, "`lstm.use_skip_connections` must be true"),
    ],
)
def test_options_that_do_not_fit(files, other, cause):
    files[0].write_text(json.dumps(other))
    with pytest.raises(ModelError, match=cause):
        load_elmo(*files)


def test_wrong_files(files, tmp_path):
    options, weights = files
    page = tmp_path / "page"
    page.write_text("<html>Access denied</html>")
    for paths, cause in [
        ((weights, options), "swapped"),
        ((page, weights), "not valid JSON"),
        ((options, page), "not an HDF5 file"),
        ((options, tmp_path / "absent"), "No such file.*--elmo-weights"),
        ((tmp_path, weights), "cannot read the ELMo options"),
    ]:
        with pytest.raises(ModelError, match=cause):
            load_elmo(*paths)


def test_weights_cut_anywhere_are_called_truncated(files):
    whole = files[1].read_bytes()
    for length in range(9, len(whole) - 500, len(whole) // 40):  # The file ends in unused padding.
        files[1].write_bytes(whole[:length])
        with pytest.raises(ModelError, match="truncated or damaged"):
            load_elmo(*files)


def test_weights_that_are_not_numbers(files):
    with h5py.File(files[1], "r+") as weights:
        weights["char_embed"][3, 1] = np.nan
    with pytest.raises(ModelError, match="char_embed is not all numbers"):
        load_elmo(*files)
