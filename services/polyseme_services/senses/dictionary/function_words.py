"""The words that serve the grammar, whose senses a dictionary of meanings leaves out."""

from functools import cache

from polyseme_services.text.language import general_frequencies

_COMMON_SHARE = 5e-4
"""Some two hundred words of a language have this share of all its running text."""

_LISTED = """
a an the this that these those some any each every either neither no another other such
all both few many much more most less least several enough own same
i me my mine myself we us our ours ourselves you your yours yourself yourselves
he him his himself she her hers herself it its itself they them their theirs themselves
who whom whose which what whoever whatever whichever when where why how whenever wherever
anybody anyone anything everybody everyone everything nobody none nothing somebody someone
something there here then now not never also too very so just only even ever yet still again
about above across after against along amid among amongst around as at before behind below
beneath beside besides between beyond by despite down during except for from in inside into
like near of off on onto out outside over past per since than through throughout till to
toward towards under underneath unlike until up upon versus via with within without
and or but nor although though because if unless whereas whether while whilst however thus
be am is are was were been being have has had having do does did doing done
can cannot could may might must ought shall should will would
one two three four five six seven eight nine ten
"""
FUNCTION_WORDS = frozenset(_LISTED.split())
"""Those of English."""
ALSO_NOUNS = frozenset({"can", "will", "mine", "might", "being"})
"""These are nouns where they follow one of `BEFORE_NOUNS`."""
BEFORE_NOUNS = frozenset({"a", "an", "the", "my", "your", "his", "its", "our", "their"})


@cache
def grammar_words(language: str) -> frozenset[str]:
    """Return English's function words, or else the commonest words of a known language."""
    if language == "en":
        return FUNCTION_WORDS
    shares = general_frequencies(language)
    return frozenset(word for word, share in shares.items() if share >= _COMMON_SHARE)
