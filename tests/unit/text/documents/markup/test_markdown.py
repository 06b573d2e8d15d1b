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
        f":::note\n{TEXT}\n:::\n\n$$\n\\alpha\n$$",
        f"> [!TIP]\n> {TEXT}[^first] {{: .wide }}",
        f"<!--\n\n{TEXT}",
        TEXT.replace("heron", "<script>heron"),
    ],
    ids=range(11),
)
def test_only_prose_is_read_and_none_is_lost(tmp_path, document):
    assert paragraphs_of(tmp_path, "a.md", document) == [TEXT]


@pytest.mark.parametrize(
    "document",
    [
        f"$$ is cheap\n\n{TEXT}\n\nvery costly $$",
        "It is $5 for C:\\dir and $6 otherwise.",
        "export default values are used when nothing is set.",
    ],
)
def test_prose_that_resembles_a_formula_or_code_is_kept(tmp_path, document):
    assert paragraphs_of(tmp_path, "a.md", document) == document.split("\n\n")


@pytest.mark.parametrize(
    ("name", "document", "expected"),
    [
        ("a.mdx", f"import Tabs from './tabs'\n\nexport const a = 1\n\n{TEXT}", [TEXT]),
        ("a.mdx", f"<Tabs of={{[1, 2]}}>\n\n{TEXT}\n\n</Tabs>\n\n{{/* Hm. */}}", [TEXT]),
        ("a.md", "<b means less, as in a<b", ["<b means less, as in a<b"]),
        ("a.Rmd", f"```{{r}}\nwade()\n```\n{TEXT}", [TEXT]),
        ("a.md", f":::note Mind the mud\n{TEXT}\n:::", ["Mind the mud", TEXT]),
        ("a.md", "Use the <select> element for lists", ["Use the element for lists"]),
    ],
)
def test_only_the_marks_of_extensions_and_tags_go(tmp_path, name, document, expected):
    assert paragraphs_of(tmp_path, name, document) == expected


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
