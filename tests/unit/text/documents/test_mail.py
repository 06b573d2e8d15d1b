import mailbox
from email.message import EmailMessage

import numpy as np
import pytest

from polyseme_services.text.documents.faults import PartlyReadError
from tests.documents import paragraphs_of, passages_of, placed, random_sentences

TEXT = "The heron stood by the café."


def message(body, **options):
    made = EmailMessage()
    made["From"], made["Subject"] = "ann@example.org", "Left out"
    made.set_content(body, **options)
    return made


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        (f"On 3 May, Bo <bo@example.org>\nwrote:\n> Where?\n>\n{TEXT}\n-- \nAnn", "plain"),
        (f"{TEXT}\n\n-----Original Message-----\nWhere?", "plain"),
        (f"----- Forwarded message -----\nFrom: Bo\nTo: Ann\n\n{TEXT}", "plain"),
        (f"<p>{TEXT}</p><p>From: Bo<br>Sent: Monday</p><p>Where?</p>", "html"),
        (f"<div>Bo wrote:</div><blockquote><p>Where?</p></blockquote>{TEXT}", "html"),
    ],
    ids=range(5),
)
def test_only_the_senders_own_words_are_read(tmp_path, body, subtype):
    assert paragraphs_of(tmp_path, "a.eml", bytes(message(body, subtype=subtype))) == [TEXT]


def test_prose_that_resembles_a_header_or_an_attribution_is_kept(tmp_path):
    lines = ["To: be honest, it flew.", "As Darwin wrote:", TEXT]
    assert paragraphs_of(tmp_path, "a.eml", bytes(message("\n\n".join(lines)))) == lines


@pytest.mark.parametrize("charset", ["x-user-defined", "unknown-8bit", "hex"])
def test_no_charset_costs_a_message(tmp_path, charset):
    content = f"Content-Type: text/plain; charset={charset}\n\nIt flew."
    assert paragraphs_of(tmp_path, "a.eml", content) == ["It flew."]


def test_a_sentence_knows_its_line(tmp_path):
    content = f"Message-ID: <a@example.org>\r\n\r\n\r\n{TEXT}"
    assert placed(passages_of(tmp_path, "17", content)) == [(4, TEXT)]


@pytest.mark.parametrize("seed", range(3))
def test_any_messages_come_through_a_mailbox(tmp_path, seed):
    random, box = np.random.default_rng(seed), mailbox.mbox(tmp_path / "box")
    sentences = [sentence.replace("Then", "From") for sentence in random_sentences(seed)]
    for sentence in sentences:
        encoding = str(random.choice(["8bit", "base64", "quoted-printable"]))
        made = message(sentence, cte=encoding, charset=str(random.choice(["utf-8", "latin-1"])))
        if random.integers(2):
            made.add_alternative("<p>The same again.</p>", subtype="html")
        if random.integers(2):
            made.add_attachment("An attached text.", filename="a.txt")
        box.add(made)
    box.close()
    assert paragraphs_of(tmp_path, "Inbox", (tmp_path / "box").read_bytes()) == sentences


def test_an_encrypted_message_is_named(tmp_path):
    content = bytes(message("-----BEGIN PGP MESSAGE-----\n\nhQEMAw"))
    with pytest.raises(PartlyReadError, match="line 1: an encrypted or damaged"):
        next(passages_of(tmp_path, "a.eml", content))
