"""Tables for pdflatex. They need booktabs and graphicx, and their text is never markup."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from itertools import groupby, starmap

from ringlab.papers.records import Reference
from ringlab.report import Table

_WIDE = "p{22em}"


def _named(signs: str, commands: str, form: str) -> dict[str, str]:
    return {sign: form % name for sign, name in zip(signs, commands.split(), strict=True)}


_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **_named("αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK, "$\\%s$"),
    **_named(
        "×·∘±≤≥≠≈→←↔⊗",
        "times cdot circ pm leq geq neq approx to gets leftrightarrow otimes",
        "$\\%s$",
    ),
    **_named("∞√÷∈≡•†‡⋅", "infty surd div in equiv bullet dagger ddagger cdot", "$\\%s$"),
    **_named("\\~^<>|", "backslash asciitilde asciicircum less greater bar", "\\text%s{}"),
    **_named(
        "–—“”‘’…",
        "endash emdash quotedblleft quotedblright quoteleft quoteright ellipsis",
        "\\text%s{}",
    ),
    **_named("°®™©€£", "degree registered trademark copyright euro sterling", "\\text%s{}"),
    **_named("ßøØæÆœŒłŁı§", "ss o O ae AE oe OE l L i S", "\\%s{}"),
    "−": "$-$",
    '"': "\\texttt{\\char34}",
    "`": "\\`{}",
    "„": ",,",
    "\n": " ",
}
_ACCENTS = _named(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
    "` ' ^ ~ = u . \" r H v d c",
    "\\%s",
)


def _letter(letter: str) -> str:
    if letter in _SIGNS or (letter.isascii() and letter.isprintable()):
        return _SIGNS.get(letter, letter)
    base, *accents = list(unicodedata.normalize("NFD", letter))
    if accents and base.isascii() and base.isalpha() and set(accents) <= set(_ACCENTS):
        for accent in accents:
            base = f"{_ACCENTS[accent]}{{{base}}}"
        return base
    simpler = unicodedata.normalize("NFKC", letter)
    if simpler != letter:
        return "".join(map(_letter, simpler))
    # pdflatex would stop at it.
    return f"{{[}}U+{ord(letter):04X}{{]}}"


def _level(letter: str) -> str:
    """Whether the letter is a superscript or a subscript: "super", "sub" or ""."""
    tag = unicodedata.decomposition(letter).partition(" ")[0]
    return {"<super>": "super", "<sub>": "sub"}.get(tag, "")


def escaped(text: str) -> str:
    """ASCII that LaTeX prints as this text."""
    parts = []
    for level, letters in groupby(text, _level):
        part = "".join(map(_letter, letters))
        parts.append(f"\\text{level}script{{{part}}}" if level else part)
    # Doubled, these would be set as a dash or as quotes.
    return re.sub(r"([-',])(?=\1)", r"\1{}", "".join(parts))


def _line(cells: Iterable[str]) -> str:
    return f"    {' & '.join(cells)} \\\\"


def _breakable(text: str) -> str:
    """Escape text for a paragraph, and let a long word break anywhere."""
    return " ".join(
        "\\allowbreak{}".join(map(escaped, word)) if _room(word) > 24 else escaped(word)
        for word in text.split(" ")
    )


def _room(text: str) -> int:
    """The width of the text in letters. One that is spelt out, as [U+4E2D], counts as eight."""
    return len(text) + 7 * escaped(text).count("U+")


def _cell(text: str, kind: str) -> str:
    return f"\\rightskip0pt plus1fil\\relax {_breakable(text)}" if kind == _WIDE else escaped(text)


def _heading(text: str, room: int, kind: str) -> str:
    """Escape a heading, and break it in two if it is much longer than the cells below it."""
    spaces = [i for i, letter in enumerate(text) if letter == " "]
    if not spaces or len(text) <= max(room + 3, 12):
        return escaped(text)
    cut = min(spaces, key=lambda i: abs(2 * i - len(text)))
    lines = f"{escaped(text[:cut])}\\\\{escaped(text[cut + 1 :])}"
    return f"\\begin{{tabular}}[b]{{@{{}}{kind}@{{}}}}{lines}\\end{{tabular}}"


def latex(table: Table, name: str, cites: Sequence[str] = ()) -> str:
    """A float with the label tab:NAME, which shrinks if it is wider than the text.

    `cites` has a key of BibTeX for each row, which follows its source.
    """
    (headings, *rows), numeric = table.grid()
    longest = [max(map(_room, column)) for column in zip(*rows, strict=True)]
    kinds = [
        "r" if right else "l" if length < 56 else _WIDE
        for right, length in zip(numeric, longest, strict=True)
    ]
    cells = [list(map(_cell, row, kinds)) for row in rows]
    for row, key in zip(cells, cites, strict=False):
        if key:
            row[headings.index("source")] += f"~\\cite{{{key}}}"
    return "\n".join(
        [
            "% Needs \\usepackage{booktabs,graphicx}",
            "\\begin{table}[htbp]",
            f"  \\caption{{{escaped(table.title)}}}\\label{{tab:{name}}}",
            f"  \\centering\\smallskip\\{'small' if len(rows) <= 30 else 'scriptsize'}",
            "  \\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
            f"  \\begin{{tabular}}{{{''.join(kinds)}}}",
            "    \\toprule",
            _line(map(_heading, headings, longest, kinds)),
            "    \\midrule",
            *map(_line, cells),
            "    \\bottomrule",
            "  \\end{tabular}}",
            "  \\par\\smallskip\\raggedright\\scriptsize",
            *(f"  {_breakable(note)}\\par" for note in table.note.splitlines()),
            "\\end{table}\n",
        ]
    )


def figure(name: str, caption: str) -> str:
    """A float with the picture NAME.pdf and the label fig:NAME."""
    return "\n".join(
        [
            "% Needs \\usepackage{graphicx}",
            "\\begin{figure}[htbp]",
            f"  \\centering\\includegraphics[width=\\linewidth]{{{name}.pdf}}",
            f"  \\caption{{{escaped(caption)}}}\\label{{fig:{name}}}",
            "\\end{figure}\n",
        ]
    )


def bibliography(references: Iterable[Reference]) -> str:
    """The entries that our own rows and the published ones cite."""
    entries = {
        "ringlab": {"key": "ringlab", "title": "ringlab", "note": f"Version {version('ringlab')}"}
    }
    for one in references:
        authors = one.authors.replace(", ", " and ")
        entries[one.key] = {
            "author": authors,
            "title": one.title,
            "howpublished": one.venue,
            "year": one.year,
        }

    def entry(key: str, fields: dict[str, str]) -> str:
        # A second pair of braces keeps the capitals of a title.
        texts = {name: escaped(text) for name, text in fields.items()}
        texts["title"] = f"{{{texts['title']}}}"
        lines = "".join(f"  {name} = {{{text}}},\n" for name, text in texts.items())
        return f"@misc{{{key},\n{lines}}}\n"

    return "\n".join(starmap(entry, entries.items()))


def document(names: Iterable[str], cites: bool = False) -> str:
    """A document that holds all of these tables."""
    return "\n".join(
        [
            "\\documentclass[a4paper]{article}",
            "\\usepackage[margin=2cm]{geometry}",
            "\\usepackage{booktabs,graphicx}",
            "\\begin{document}",
            *(f"\\input{{{name}.tex}}\\clearpage" for name in names),
            *(["\\bibliographystyle{plain}\\bibliography{ringlab}"] if cites else []),
            "\\end{document}\n",
        ]
    )
