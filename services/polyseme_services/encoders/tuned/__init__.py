"""The default encoder's transformers, for English and for other languages, on ONNX Runtime."""
