"""The names of an ATP model's files."""

READER_GRAPH = "reader.onnx"
JUDGE_GRAPH = "judge.onnx"
WEIGHTS = "weights.safetensors"  # in place of the graphs, for a model that is not exported
ENCODER = "encoder.json"
TOKENIZER = "tokenizer.json"
REHEARSAL = "rehearsal.txt"
