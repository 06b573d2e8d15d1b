import numpy as np
import pytest

from tests.documents import paragraphs_of, passages_of, placed, random_sentences

TEXT = "The heron stood in the shallows."


@pytest.mark.parametrize(
    "document",
    [
        "".join(f"{'  ' * depth}-\n" for depth in range(60)) + f"\n{TEXT}",
        "> " * 1_000 + TEXT,
        f"- ```sh\n  # Run it.\n  ```\n\n~~~\nx\n~~~\n{TEXT}",
        f"    wade(fish)\n\n    # Or fly.\n\n{TEXT}",
        f"<div>\n\n    {TEXT}\n\n</div>",
        f"!!! tip\n\n    ```\n    wade\n    ```\n\n    {TEXT}",
        f"- [Birds](#birds)\n- [Fish](#fish)\n\n{TEXT}",
        f"import Tabs from './tabs'\n\n:::note\n{TEXT}\n:::\n\n$$\n\\alpha\n$$",
        f"> [!TIP]\n> {TEXT}[^first] {{: .wide }}",
        f"<!--\n\n{TEXT}",
        TEXT.replace("heron", "<script>heron"),
    ],
    ids=range(11),
)
def test_only_prose_is_read_and_none_is_lost(tmp_path, document):
    assert paragraphs_of(tmp_path, "a.md", document) == [TEXT]


def test_padding_and_an_indented_list_change_nothing(tmp_path):
    document = "---  \ntitle: Birds\n---  \n\n    - grey  \n\nThe heron  \nstood."
    assert paragraphs_of(tmp_path, "a.md", document) == ["- grey", "The heron stood."]


@pytest.mark.parametrize("seed", range(5))
def test_any_blocks_come_through_on_their_lines(tmp_path, seed):
    random, document, expected = np.random.default_rng(seed), "", []
    forms = ["{}", "## {}", "> - {}", "1. **{}**", "<div>{}</div>", "| {} |\n|---|", "{}\n==="]
    for sentence in random_sentences(seed):
        document += random.choice(["", "\n\n", "```\na\n\nb\n```\n", "[a]: b\n\n", "***\n"])
        expected.append((document.count("\n") + 1, sentence))
        document += random.choice(forms).format(sentence.replace("<", "&lt;")) + "\n\n"
    assert placed(passages_of(tmp_path, "a.md", document)) == expected
