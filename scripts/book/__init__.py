"""The book: the notebooks and the manual as one site of static files, which works from file://.

Its pages are notebooks/*.ipynb, by their numbers and in the parts of `parts`, and docs/*.md, in the
order of the README's table. No other list needs an entry for a new page. Pages link to each other
by relative paths, and a link to any other file of the project becomes a download.

After a chapter's last cell, `recording` saves what each widget shows, each exercise's answers and
each solution's output. `pages` then renders the site with Sphinx. Any warning, such as a dead link,
stops the build; in a notebook, Sphinx's line 580002 means cell 58, line 2.
"""
