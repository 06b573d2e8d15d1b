"""The index service: neighbours, similarity, analogies, and the evaluation of vectors."""
