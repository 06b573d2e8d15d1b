"""WordNet's entries and relations, and the families of words that share a lemma."""
