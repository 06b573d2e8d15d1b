import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub.constants
import pytest
import torch
import transformers
from transformers import safetensors_conversion

from polyseme.errors import InvalidArgumentError, NotFoundError
from polyseme_services.encoders.transformer import TransformerEncoder

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "bass"]
COMMIT = "0" * 40


@pytest.fixture
def folder(tmp_path):
    """A tiny BERT with random weights."""
    folder = tmp_path / "tiny"
    config = transformers.BertConfig(
        vocab_size=len(VOCABULARY),
        hidden_size=4,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=4,
    )
    transformers.BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
    return folder


@pytest.fixture
def hub(folder, tmp_path, monkeypatch):
    """Serves the folder's files on loopback under any model's name, and lists those asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(name := self.path.rpartition("/")[2])
            files = {file.name: file.read_bytes() for file in folder.iterdir()}
            if re.fullmatch(r"/api/models/\w+/\w+(/revision/main)?", self.path):
                files[name] = json.dumps({"id": name, "sha": COMMIT}).encode()
            body = files.get(name, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha1(body).hexdigest())
            if not body:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()
            return body

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        constants = huggingface_hub.constants
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(huggingface_hub.hf_api.api, "endpoint", url)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
        yield asked
        server.shutdown()


@pytest.mark.parametrize(
    ("tokenizer", "message"),
    [
        ({"tokenizer_class": "BertJapaneseTokenizer"}, "no fast tokenizer"),
        ({"mask_token": None}, "not a masked language model"),
    ],
)
def test_an_unusable_encoder_is_refused_before_its_weights_are_fetched(
    folder, hub, tokenizer, message
):
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    with pytest.raises(InvalidArgumentError, match=message):
        TransformerEncoder("someone/tiny")
    assert "vocab.txt" in hub
    assert "model.safetensors" not in hub


def test_a_tokenizer_that_needs_another_library_is_named(folder):
    tokenizer = {"tokenizer_class": "BertJapaneseTokenizer", "word_tokenizer_type": "mecab"}
    (folder / "tokenizer_config.json").write_text(json.dumps(tokenizer))
    with pytest.raises(NotFoundError, match=r"cannot be loaded.*fugashi"):
        TransformerEncoder(str(folder))


def test_a_model_without_safetensors_is_not_sent_for_conversion(folder, hub, monkeypatch):
    sent = []
    # This function is the one that asks the conversion service, so nothing leaves the test.
    monkeypatch.setattr(
        safetensors_conversion,
        "get_conversion_pr_reference",
        lambda _, name, **__: sent.append(name),
    )
    monkeypatch.setenv("DISABLE_SAFETENSORS_CONVERSION", "")
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(OSError, match="someone/control"):
        transformers.AutoModel.from_pretrained("someone/control", use_safetensors=True)
    with pytest.raises(NotFoundError) as refusal:
        TransformerEncoder("someone/private")
    assert sent == ["someone/control"]
    assert "safetensors" in str(refusal.value)


@pytest.mark.parametrize(("gpu", "is_used"), [("cpu", True), ("meta", False)])
def test_the_gpu_is_used_only_if_the_model_runs_on_it(folder, monkeypatch, gpu, is_used):
    """Like a GPU that is too old, PyTorch's meta device takes the weights and computes nothing."""
    moved, move = [], torch.nn.Module.to

    def to(module, device):
        if device == "cuda":
            moved.append(module)
        return move(module, gpu if device == "cuda" else device)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(transformers.BertModel, "to", to)
    encoder = TransformerEncoder(str(folder))
    states, _ = encoder._hidden_states([("a ", "bass", "")])
    assert states.any()
    assert (encoder._model in moved) == is_used
