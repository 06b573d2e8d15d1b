"""The reader of PDF files, which finds the prose among each page's lines."""
