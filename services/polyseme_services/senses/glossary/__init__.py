"""A model's senses as a glossary in a file, and such a file as an edit."""
