"""Text as comments of C."""

import textwrap


def comment(text: str) -> str:
    """A C comment that no text can end early."""
    safe = text.replace("*/", "* /").replace("/*", "/ *").replace("??", "? ?")
    body = "\n * ".join(line.rstrip("\\ ") for line in safe.splitlines())
    return "/* " + body.replace(" * \n", " *\n") + " */"


def filled(*texts: str) -> str:
    """Paragraphs in lines that leave room for a comment's margin."""
    return "\n\n".join(textwrap.fill(text, 94, break_on_hyphens=False) for text in texts)


def paragraphs(*texts: str) -> str:
    """One C comment, wrapped."""
    return comment(filled(*texts))
