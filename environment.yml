# SageMath, JupyterLab and the tools that check the project. `make` installs this into .conda/.
# By hand, in this folder: conda env create -f environment.yml
name: ringlab
channels: [conda-forge, nodefaults]
dependencies:
  # sagelib and these six do all we need; the full `sage` package is 2 GB larger.
  - sagelib=10.9
  - conway-polynomials
  - fpylll
  - maxima
  - networkx
  - scipy
  - sympy
  # The library.
  - beautifulsoup4>=4.13
  - capstone
  - cffi
  - cryptography
  - matplotlib-base
  - numpy
  - pandas
  - platformdirs
  - pyelftools
  - tqdm
  # Notebooks and the book.
  - ipywidgets
  - jupyterlab
  - jupytext
  - mathjax=3
  - myst-nb
  - nbclient
  - nbgrader
  - sphinx-book-theme
  # Checks and packaging.
  - clang-format
  - editables
  - hatchling
  - hypothesis
  - mypy
  - pandas-stubs
  - pip
  - pytest
  - pytest-xdist
  - ruff
  - types-cffi
  # ringlab itself, from this folder. `make` does this step in its own way.
  - pip: ["--editable ."]
