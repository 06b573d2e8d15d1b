from polyseme_services.text.documents.archives.unpacking import Unpacker
from polyseme_services.text.documents.faults import FaultTally
from polyseme_services.text.documents.whole_text import read_whole
from tests.files import zipped
from tests.made import source_of


def whole_of(folder, content, name):
    file = Unpacker(source_of(folder, content, name), folder, FaultTally(), lambda _: False, True)
    return read_whole(file, "", "en")


def test_a_document_is_read_whatever_its_name(tmp_path):
    assert whole_of(tmp_path, "Ann: hello\r\n", "chat.log").text == "Ann: hello\r\n"


def test_each_member_of_an_archive_keeps_its_places(tmp_path):
    members = {"a.txt": "One\rtwo\r\nthree", "b.txt": "", "c.md": "\n*four*", "d.txt": "five\n"}
    whole = whole_of(tmp_path, zipped(members), "z")
    assert whole.text == "One\rtwo\r\nthree\n\nfour\n\nfive\n"
    places = [whole.place_of(whole.text.index(word)) for word in ("three", "four", "five")]
    expected = [("z/a.txt", 3), ("z/c.md", 2), ("z/d.txt", 1)]
    assert [(place["file"], place["line"]) for place in places] == expected
