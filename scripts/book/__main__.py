"""What `make` does after the set-up: run every notebook, and write the figures and the book."""

import sys

from book.pages import ROOT, BookError, render
from setup.common import SetupError, locked, remove, run

BUILD = ROOT / "build"


def main() -> None:
    notebooks, figures, book = BUILD / "notebooks", BUILD / "figures", BUILD / "book"
    with locked(BUILD / "lock"):
        # A renamed chapter or figure must not linger.
        for folder in notebooks, figures:
            remove(folder)
            folder.mkdir()
        runner = ROOT / "scripts" / "notebooks.py"
        run(sys.executable, runner, "run", "--out", notebooks, RINGLAB_FIGURES=str(figures))
        print("Writing the book ...", flush=True)
        render(notebooks, book)
    print(f"\nThe book:     {(book / 'index.html').as_uri()}")
    print(f"The figures:  {figures}")
    print("To work in the notebooks: make lab")


if __name__ == "__main__":
    try:
        main()
    except (BookError, SetupError) as error:
        sys.exit(f"The book was not written: {error}")
