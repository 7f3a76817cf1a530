"""Markdown, MDX, HTML and DOCX: files of running text, which has no keys."""
