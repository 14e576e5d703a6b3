// The look of the PDF. document.py writes calls of these functions.

#let accent = rgb("#005a8c")
#let faint = luma(95)
#let mono = "DejaVu Sans Mono"

// ---- Code, outputs and formulas, each made to fit the column ----

// Long lines shrink the block's type, and wrap only if the smallest type is still too wide.
#let fitted-code(source, language) = layout(space => {
  let (usual, smallest) = (7.8pt, 6.2pt)
  let advance = 0.603 // The width of a character, in units of the type's size.
  let lines = source.split("\n").map(line => line.clusters())
  let longest = calc.max(1, ..lines.map(array.len))
  let size = calc.clamp((space.width / longest / advance).pt(), smallest.pt(), usual.pt()) * 1pt
  let columns = calc.floor(space.width / size / advance + 0.01)
  let wrapped = lines.map(line => line.chunks(columns - 2).map(array.join).join("\n↪ ", default: ""))
  let fitting = lines.zip(wrapped).map(((line, cut)) => {
    if line.len() <= columns { line.join("", default: "") } else { cut }
  })
  show raw: set text(size: size)
  set par(justify: false, leading: 0.55em)
  raw(fitting.join("\n"), lang: language, block: true)
})

#let is-long(source) = source.split("\n").len() > 14

#let listing(source, language) = block(
  width: 100%, fill: luma(245), inset: 5pt, radius: 2pt, breakable: is-long(source),
  fitted-code(source, language),
)

#let output(source) = block(
  width: 100%, above: 0.7em, inset: (x: 5pt, y: 2pt), stroke: (left: 1pt + luma(190)),
  breakable: is-long(source), fitted-code(source, "txt"),
)

// A formula is centred if that leaves room for its number, and shrinks if nothing else does.
#let displayed(number, formula) = layout(space => {
  let tag = if number != "" { h(0.8em) + "(" + number + ")" }
  let (width, margin) = (measure(formula).width, measure(tag).width)
  let indent = calc.clamp((space.width - margin - width).pt(), 0, margin.pt()) * 1pt
  let factor = calc.min(1, (space.width - margin) / width)
  grid(columns: (indent, 1fr, margin), align: horizon, [], text(size: factor * 1em, formula), tag)
})

#let picture(file, width, alt, number) = block(width: 100%, breakable: false, {
  // A tall picture shrinks until it fits a page together with its caption.
  layout(space => {
    let wide = space.width * width * 0.92
    let factor = calc.min(1, 232mm / measure(image(file, width: wide)).height)
    align(center, image(file, width: wide * factor, alt: alt))
  })
  if number != "" {
    v(0.5em, weak: true)
    // A long description only spells out what the picture shows.
    let caption = if alt.len() > 400 { alt.split(". ").first() + "." } else { alt }
    pad(x: 4%, text(8.5pt)[#strong(number + ".") #caption])
  }
})

// ---- Tables ----

// As in a browser, each column gets its longest word, and those that want more share the rest.
// If even the words do not fit, the type shrinks.
#let fitted-table(sides, rows) = layout(space => {
  set text(size: 0.9em, hyphenate: false)
  set par(justify: false, leading: 0.5em)
  let rows = (rows.first().map(strong), ..rows.slice(1))
  let words(cell) = {
    show " ": linebreak()
    cell
  }
  context {
    let gap = 0.9em.to-absolute()
    let widths(form) = range(sides.len()).map(column => {
      calc.max(..rows.map(row => measure(form(row.at(column))).width)) + gap + 0.3pt
    })
    let most = widths(cell => cell)
    let (factor, columns) = (calc.min(1, space.width / most.sum()), most)
    if factor < 0.88 {
      let least = widths(words)
      factor = calc.min(0.92, space.width / least.sum())
      let wanted = calc.max(most.sum() - least.sum(), 1pt)
      let share = calc.min(1, (space.width / factor - least.sum()) / wanted)
      columns = least.zip(most).map(((low, high)) => low + (high - low) * share)
    }
    set text(size: factor * 1em)
    block(width: 100%, breakable: rows.len() > 18, align(center, table(
      columns: columns.map(width => width * factor),
      align: sides,
      stroke: none,
      inset: (x: gap * factor / 2, y: 0.36em),
      table.hline(stroke: 0.7pt),
      table.header(..rows.first(), table.hline(stroke: 0.4pt)),
      ..rows.slice(1).flatten(),
      table.hline(stroke: 0.7pt),
    )))
  }
})

#let table-title(body) = block(sticky: true, width: 100%, align(center, body))
#let conditions(body) = text(8pt, fill: faint, body)
#let report(body) = {
  set text(9.5pt)
  set par(justify: false, spacing: 0.7em)
  block(width: 100%, above: 1.1em, below: 1.2em, body)
}

// A report that is no table must not look like the chapter's own prose.
#let ruled(body) = block(inset: (x: 5pt, y: 2pt), stroke: (left: 1pt + luma(190)), body)

// ---- Theorems, algorithms and solutions ----

#let framed(body) = block(
  width: 100%, stroke: 0.5pt + accent, inset: 8pt, radius: 2pt, breakable: false, body,
)
#let theorem(body) = block(
  width: 100%, fill: rgb("#eef5fa"), stroke: (left: 2pt + accent), inset: 8pt, breakable: false, body,
)
#let aside(body) = block(above: 0.6em, width: 100%, align(right, text(8.5pt, fill: faint, body)))
#let page-of(place) = link(place, str(counter(page).at(place).first()))

#let question(key, title) = aside[
  #metadata(none)#label("question " + key)
  #title: solution on page #context page-of(label("solution " + key))
]
#let solution(key, title, body) = {
  block(sticky: true, above: 1.2em, below: 0.6em)[
    #metadata(none)#label("solution " + key)
    #strong(title) #h(1fr)
    #text(8.5pt, fill: faint)[asked on page #context page-of(label("question " + key))]
  ]
  body
}

// ---- Parts, chapters and the contents ----

#let part(title) = {
  pagebreak(weak: true)
  heading(level: 1, title)
}
#let chapter(name, title, first: false) = {
  if not first { pagebreak(weak: true) }
  [#heading(level: 2, title)#label(name)]
}

// The sections that every chapter has would only lengthen the contents.
#let closing = ([Summary], [Exercises], [Problems], [Further reading])

#let contents() = context {
  set par(justify: false)
  show link: set text(fill: black)
  let headings = query(heading.where(outlined: true))
  for (i, it) in headings.enumerate() {
    let line = link(it.location(), it.body) + h(1fr) + page-of(it.location())
    if it.level == 1 {
      block(above: 1.6em, sticky: true, text(12pt, weight: "bold", line))
    } else if it.level == 2 {
      let later = headings.slice(i + 1)
      let inside = later.slice(0, later.position(next => next.level <= 2))
      let sections = inside.filter(next => next.level == 3 and next.body not in closing)
      let items = sections.map(next => [#link(next.location(), next.body)~#page-of(next.location())])
      block(above: 0.9em, breakable: false, {
        strong(line)
        if items != () {
          block(above: 0.5em, inset: (x: 1.5em), text(8.5pt, items.join([ · ])))
        }
      })
    }
  }
}

#let running-head() = context {
  let openings = heading.where(level: 1).or(heading.where(level: 2))
  let earlier = query(openings.before(here()))
  let next = query(openings.after(here())).at(0, default: none)
  if earlier != () and (next == none or next.location().page() != here().page()) {
    text(9pt, fill: faint, emph(earlier.last().body))
  }
}

// ---- The bibliography and the index ----

#let work(key, body) = block(above: 0.7em, breakable: false, {
  set par(hanging-indent: 1.5em, justify: false)
  set text(9.5pt)
  par[#metadata(none)#label(key)#strong(key) #h(0.4em) #body]
})

#let indexed(key) = [#metadata(none)#label("index " + key)]
#let index-letter(letter) = block(sticky: true, above: 1.1em, below: 0.6em, strong(letter))
#let index-entry(keys, body) = block(above: 0.5em, below: 0.5em, context {
  let places = keys.map(key => locate(label("index " + key)))
  let pages = places.dedup(key: place => place.page()).map(page-of)
  par(hanging-indent: 1em, justify: false, leading: 0.45em, (body, ..pages).join(", "))
})
#let index(body) = columns(2, text(9.5pt, body))

// ---- The whole ----

#let book(version: "", body) = {
  let title = "ringlab"
  let subtitle = "Fast polynomial multiplication in the rings of lattice cryptography"
  set document(title: title + ": " + subtitle, author: "The ringlab authors")
  set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans"), size: 10.5pt)
  set text(lang: "en", region: "GB")
  set page(paper: "a4", margin: (x: 24mm, y: 25mm))
  set par(justify: true, leading: 0.6em, spacing: 0.95em)
  set list(indent: 0.5em, spacing: 0.8em)
  set enum(indent: 0.5em, spacing: 0.8em)
  show raw: set text(font: (mono, "DejaVu Sans"))
  set math.mat(column-gap: 0.8em)
  show link: set text(fill: accent)
  show heading: set par(justify: false)
  show heading: set text(hyphenate: false)
  show heading.where(level: 1): it => block(
    width: 100%, below: 2em, inset: (bottom: 0.6em), stroke: (bottom: 1.5pt + accent),
    text(24pt, fill: accent, it.body),
  )
  show heading.where(level: 2): it => block(below: 1.2em, sticky: true, text(19pt, it.body))
  show heading.where(level: 3): set text(13.5pt, fill: accent)
  show heading.where(level: 4): set text(11pt)

  page(align(horizon, {
    text(48pt, weight: "bold", fill: accent, title)
    block(above: 2em, width: 80%, par(justify: false, text(20pt, subtitle)))
    block(above: 4em, text(12pt)[The ringlab authors \ Version #version])
  }))
  set page(numbering: "1", header: running-head())
  body
}
