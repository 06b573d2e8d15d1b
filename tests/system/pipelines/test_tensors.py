"""Vectors as PyTorch holds and saves them."""

import pytest

from polyseme import BadFileError, Client
from tests.made import invented_words

torch = pytest.importorskip("torch")
WORDS = invented_words(5)


def test_a_tensor_and_its_safetensors_file_give_the_same_vectors(tmp_path, name):
    from safetensors.torch import save_file

    client, numbers = Client(), torch.arange(1, 21).reshape(4, 5).T / 4
    weight = numbers.bfloat16().requires_grad_()
    save_file({"weight": weight.detach().contiguous()}, file := tmp_path / "m.safetensors")
    for vectors in (weight, file):
        client.import_vectors(vectors, name, words=WORDS, vectors_only=True)
        text = client.export(tmp_path / "v.txt", model=name, format="glove", replace=True)
        client.delete_model(name)
        rows = [list(map(float, line.split()[1:])) for line in text.read_text().splitlines()]
        assert rows == numbers.tolist()


@pytest.mark.parametrize("is_zip", [True, False])
def test_what_torch_saves_is_refused_as_a_pickle(tmp_path, name, is_zip):
    torch.save(torch.ones(5, 4), tmp_path / "m.pt", _use_new_zipfile_serialization=is_zip)
    with pytest.raises(BadFileError, match="a pickle, which is never loaded"):
        Client().import_vectors(tmp_path / "m.pt", name, words=WORDS)
