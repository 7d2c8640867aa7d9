"""A transformer small enough to train in a test, and a toy language for it to learn."""

import random
import string

ASPECTS = ("price", "service", "food", "screen", "battery life", "staff")
OPINIONS = {"positive": ("good", "great", "lovely"), "negative": ("bad", "awful", "poor")}
TRAINING = ("--epochs", 12, "--batch-size", 16, "--lstm-size", 16, "--learning-rate", 0.01)


def write_encoder(folder, model_type="bert"):
    import torch
    from transformers import AutoConfig, AutoModel, BertTokenizer

    others = "the is but and , . we came on monday unlike confirms uses ours § [unused1] é ü"
    words = " ".join([others, *ASPECTS, *OPINIONS["positive"], *OPINIONS["negative"]]).split()
    letters = [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters]
    BertTokenizer(vocab={piece: at for at, piece in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    config = AutoConfig.for_model(model_type, vocab_size=len(vocabulary), max_position_embeddings=128, **sizes)
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def toy_reviews(count, seed=0):
    """Records such as "the price is good but the staff is awful.", with aspects and opinions marked."""
    rng = random.Random(seed)
    records = []
    for _ in range(count):
        text, aspects = rng.choice(("", "", "we came on monday and ")), []
        for term in rng.sample(ASPECTS, rng.choice((1, 2, 2))):
            polarity = rng.choice(list(OPINIONS))
            opinion = rng.choice(OPINIONS[polarity])
            text += (rng.choice((" but ", " and ")) if aspects else "") + "the "
            aspect = {"term": term, "start": len(text), "end": len(text) + len(term), "polarity": polarity}
            text += f"{term} is {opinion}"
            aspects.append(
                {**aspect, "opinions": [{"term": opinion, "start": len(text) - len(opinion), "end": len(text)}]}
            )
        records.append({"text": text + ".", "aspects": aspects})
    return records
