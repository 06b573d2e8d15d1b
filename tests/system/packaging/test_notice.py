import re
from importlib.metadata import distribution

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.conftest import ROOT
from tests.system.packaging.test_resolution import users_requirements

COPYLEFT = re.compile(
    r"GPL|General Public License|\b(MPL|EPL|EUPL|CDDL)\b|(Mozilla|Eclipse) Public|BY-SA|ShareAlike"
)


def installed_for(lines, extra="", seen=None):
    """The installed distributions that these requirements bring, directly or not."""
    seen = set() if seen is None else seen
    for requirement in map(Requirement, lines):
        if requirement.marker and not requirement.marker.evaluate({"extra": extra}):
            continue
        for wanted in ("", *requirement.extras):
            if (key := (canonicalize_name(requirement.name), wanted)) not in seen:
                seen.add(key)
                yield (found := distribution(requirement.name))
                yield from installed_for(found.requires or [], wanted, seen)


def declared_licences(package):
    """What the metadata says, which for some packages includes the libraries in their wheels."""
    fields = ("License-Expression", "License", "Classifier")
    return " ".join(value for field in fields for value in package.metadata.get_all(field, []))


def test_the_notice_names_every_dependency_that_declares_a_copyleft_licence():
    copyleft = {
        canonicalize_name(package.name)
        for package in installed_for(users_requirements(ROOT))
        if COPYLEFT.search(declared_licences(package))
    }
    # One is direct, one is indirect, and one comes with an extra.
    assert copyleft >= {"num2words", "certifi", "kmedoids"}
    named = set(re.findall(r"[\w-]+", (ROOT / "NOTICE").read_text().lower()))
    assert not copyleft - named


def test_the_notice_gives_the_credit_that_wordfreq_asks_for():
    terms = distribution("wordfreq").read_text("METADATA")
    notice = " ".join((ROOT / "NOTICE").read_text().split())
    for credit in ("Brysbaert", "SUBTLEX", "freely available", "OpenSubtitles", "Ngram Viewer"):
        assert credit in terms
        assert credit in notice
