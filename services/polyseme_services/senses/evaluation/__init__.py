"""How well senses are found: on planted homonyms, and on SemEval-2010."""
