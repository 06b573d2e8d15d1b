"""The default encoder's transformer: a small English one, tuned on senses, on ONNX Runtime."""
