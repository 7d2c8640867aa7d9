import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from tiny_encoder import write_encoder

from senttool.atp.batches import epoch_batches
from senttool.atp.bilstm import BiLstm
from senttool.atp.decoding import ASPECT, OUTSIDE, found_readings, tagged_spans
from senttool.atp.encoders import TransformerEncoder
from senttool.atp.engine import Answer, Question
from senttool.atp.lessons import make_lessons
from senttool.atp.network import Network
from senttool.atp.onnx_engine import OnnxEngine
from senttool.atp.settings import Settings
from senttool.atp.storage import load_network, save_network
from senttool.atp.torch_engine import TorchEngine
from senttool.bundle import write_meta
from senttool.training.examples import Example, Target

SETTINGS = Settings(position="both", lstm_size=8, attention_size=8, window=24)
SENTENCES = [tuple(f" {word}" for word in text.split()) for text in ("good", "the food is good but the staff is zzz .")]


def outputs(engine, sentences):
    encoded = engine.encode(sentences)
    questions = []
    for forms, one in zip(sentences, encoded, strict=True):
        bounds = [(0, 1), (len(forms) // 2, len(forms))]
        questions.append(Question(one.states, bounds, np.arange(2 * len(forms)).reshape(2, -1)))
    pairs = zip(encoded, engine.answer(questions), strict=True)
    return np.concatenate([part.ravel() for one, answer in pairs for part in (one.tags, *answer)])


@pytest.mark.parametrize("model_type", ["bert", "roberta", "mpnet"])
def test_export_rebuilt_module_and_batches_agree_with_the_network(tmp_path, model_type):
    encoder = TransformerEncoder.pretrained(str(write_encoder(tmp_path / "encoder", model_type)))
    network = Network(encoder, SETTINGS, 4).eval()
    for weight in network.reader.bilstm.parameters():
        weight.data *= 2  # so that gates in the wrong order would show
    (folder := tmp_path / "model").mkdir()
    save_network(network, folder, export=True)
    bundle = write_meta(folder, {"labels": list("abcd")})
    expected = outputs(TorchEngine(network, 1), SENTENCES)
    for engine in (OnnxEngine(bundle), TorchEngine(load_network(bundle, SETTINGS), 1), TorchEngine(network, 8)):
        assert outputs(engine, SENTENCES) == pytest.approx(expected, abs=0.03)
    assert str(tmp_path) not in (folder / "encoder.json").read_text()


def test_a_saved_config_cannot_name_code(tmp_path):
    encoder = TransformerEncoder.pretrained(str(write_encoder(tmp_path)))
    described = {**encoder.description(), "attn_implementation": "someone/kernel", "auto_map": {"AutoModel": "x.Y"}}
    assert TransformerEncoder.described(described, encoder.pieces).model.config._attn_implementation == "sdpa"


def test_pruning_keeps_the_vectors_of_the_pieces_in_use(tmp_path):
    encoder = TransformerEncoder.pretrained(str(write_encoder(tmp_path))).eval()
    sentence = (*SENTENCES[1], " §")
    before, size = encoder.read([sentence]), encoder.model.config.vocab_size
    encoder.prune_vocabulary([sentence])
    assert encoder.model.config.vocab_size == size - 3
    assert torch.equal(encoder.read([sentence]), before)


def test_the_dropout_loop_is_the_same_lstm():
    torch.manual_seed(0)
    lstm, vectors, lengths = BiLstm(5, 4, recurrent_dropout=0.0), torch.randn(3, 6, 5), torch.tensor([6, 1, 4])
    plain = lstm.eval()(vectors, lengths)
    assert torch.allclose(lstm.step_through(vectors, lengths), plain, atol=1e-6)
    lstm.recurrent_dropout = 0.5
    dropped = lstm.train()(vectors, lengths)
    assert torch.allclose(dropped[:, 0, :4], plain[:, 0, :4], atol=1e-6)  # no state has recurred yet
    assert not torch.allclose(dropped[0, 1:], plain[0, 1:], atol=1e-3)
    assert torch.equal(lstm.eval()(vectors, lengths), plain)


def test_rows_that_label_some_aspects_say_nothing_of_the_other_words():
    text = "price good staff bad Monday"
    targets = [Target((0, 5), "positive"), Target((21, 27), "none")]
    (partial,) = make_lessons([Example(text, targets)], "absa", Settings())
    (complete,) = make_lessons([Example(text, targets, complete=True)], "absa", Settings())
    assert partial.tags[:, ASPECT].tolist() == [[0, 1, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [1, 0, 0]]
    assert complete.tags[:, ASPECT, OUTSIDE].tolist() == [0, 1, 1, 1, 1]
    assert partial.bounds == [(0, 1)]


def test_upsampling_raises_the_rarest_class_to_the_next():
    labels = ["positive"] * 9 + ["negative"] * 5 + ["conflict"]
    lessons = make_lessons([Example("a b", [Target((0, 1), label)]) for label in labels], "absa", Settings())
    batches = epoch_batches(lessons, [], replace(Settings(), sampling="upsample"), random.Random(0))
    assert Counter(lesson.classes[0].index(1) for batch in batches for lesson in batch) == {0: 9, 1: 5, 3: 5}


def test_tags_become_spans_that_reach_the_threshold():
    tags = np.array([[0.1, 0.8, 0.1], [0.3, 0.1, 0.6], [0.1, 0.9, 0], [1, 0, 0], [0.6, 0.4, 0], [1, 0, 0], [0, 1, 0]])
    forms = ("a", "b", "c", "d", "e", "f", "!")
    assert tagged_spans(tags, forms) == pytest.approx({(0, 2): 0.8, (2, 3): 0.9})
    assert list(tagged_spans(tags, forms, 0.85)) == [(2, 3)]
    assert list(tagged_spans(tags, forms, 0.3)) == [(0, 2), (2, 3), (4, 5)]


def test_an_opinion_that_no_aspect_claims_is_an_item_of_its_own():
    links = np.array([[-9, -9, 3, -9], [0, 0, 0, 0], [0, 0, 0, 0]])
    answer = Answer(np.eye(3), np.zeros((3, 4)), links)
    unclaimed, aspect = found_readings({(1, 2): 0.9}, [(0, 1), (2, 3)], answer)
    assert (aspect.bounds, aspect.opinions, aspect.logits) == ((1, 2), [(2, 3)], [1, 0, 0])
    assert (unclaimed.bounds, unclaimed.opinions, unclaimed.logits) == (None, [(0, 1)], [0, 1, 0])
