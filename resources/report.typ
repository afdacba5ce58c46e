// The layout of every PDF. It reads document.json, whose text is only ever shown, never evaluated;
// equations alone are Typst code, and they are the program's own.
#let doc = json("document.json")
#let (ink, navy, muted, rule, ground) = (
  rgb("#1b2028"), rgb("#17406f"), rgb("#5a6472"), rgb("#c9cfd8"), rgb("#eef1f5"),
)
#let given(..texts) = texts.pos().filter(text => text != "")
#let holds(kind) = doc.blocks.any(item => item.kind == kind)
#let prefix = if doc.letter != "" { doc.letter + "-" }
#let name = given(doc.series, doc.title).join(": ", default: "")

#set document(title: name, author: given(doc.organization))
#set page(
  paper: if doc.paper == "A4" { "a4" } else { "us-letter" },
  margin: (x: if doc.paper == "A4" { (210mm - 6.5in) / 2 } else { 1in }, top: 0.95in, bottom: 0.85in),
)
#set text(
  font: "Inter", size: 9.5pt, fill: ink, features: (calt: 0), ligatures: false, overhang: false,
  costs: (widow: 1000%, orphan: 1000%),
)
#set par(leading: 0.68em, spacing: 1.3em)
#set list(indent: 0.4em, body-indent: 0.6em, spacing: 0.9em)
#set enum(indent: 0.4em, body-indent: 0.6em, spacing: 0.9em)

// A name too long for its line may break after its punctuation, or every few letters. A unit may not.
#let long-or-unit = regex("[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}]{20,}|\\b[A-Za-z]{1,5}(/[A-Za-z²³]{1,4})+\\b")
#let piece = regex(".{1,12}?[_./\\\\-]|.{1,8}\\p{M}*")
#let broken(words) = if words.len() < 20 { words } else {
  let at = 0
  for found in words.matches(long-or-unit) {
    words.slice(at, found.start)
    if found.text.len() < 20 { box(found.text) } else { found.text.matches(piece).map(it => it.text).join(box()) }
    at = found.end
  }
  words.slice(at)
}

// Text is a string, or a list of runs. A reference reads as its target's number, and links to it.
#let styled(run) = {
  let slanted(word) = box(skew(ax: -11deg, word))  // the bundled typeface has no italic
  let body = if run.italic { run.text.split(" ").map(word => slanted(broken(word))).join(" ") } else { broken(run.text) }
  if run.script != "" { body = (sub: sub, super: super).at(run.script)(typographic: false, body) }
  if run.bold { body = strong(body) }
  if run.target.len() > 0 { link(label(run.text), box(body)) } else { body }
}
#let breakable(words) = if type(words) == str { broken(words) } else { words.map(styled).join() }

#show heading: it => {
  let level = calc.min(it.level, 4) - 1
  set text(size: (15pt, 12pt, 10pt, 9.5pt).at(level), fill: if level < 3 { navy } else { ink })
  set par(leading: 0.5em)
  block(above: (26pt, 22pt, 16pt, 14pt).at(level), below: (12pt, 10pt, 8pt, 8pt).at(level), sticky: true, {
    if it.numbering == none { it.body } else {
      grid(columns: 2, column-gutter: 0.7em, (it.numbering)(), it.body)
    }
  })
}
#show math.equation: set text(size: 11pt)

#let captioned(item) = text(size: 8.5pt)[#text(weight: "bold", fill: navy, item.number + ".") #breakable(item.caption)]
#let anchor(item) = [#metadata((item.number, item.title))#label(item.kind)#metadata(none)#label(item.number)]

#let part-of-table(part) = {
  set text(size: part.size * 1pt, number-width: "tabular")
  set par(leading: 0.5em)
  set table.cell(breakable: false)
  let last = part.rows.len()
  table(
    columns: part.widths.map(width => width * 1pt),
    align: (x, y) => (if part.right.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    inset: (x, y) => (left: 4pt + part.indents.at(x) * 1pt, right: 4pt, y: 3.8pt),
    fill: (x, y) => if y == 0 { ground },
    stroke: (x, y) => (top: if y == 0 { 0.7pt + navy }, bottom: if y == last { 0.7pt + navy } else { 0.3pt + rule }),
    table.header(..part.headings.map(heading => text(weight: "bold", number-width: "proportional", breakable(heading)))),
    ..part.rows.map(row => row.zip(part.right).map(((cell, number)) => {
      if number and type(cell) == str { cell } else { text(number-width: "proportional", breakable(cell)) }
    })).flatten(),
  )
}

#let whole-table(item) = {
  let note = if item.note != "" { block(above: 6pt, below: 0pt, text(size: 8pt, fill: muted, breakable(item.note))) }
  let caption(more) = block(sticky: true, below: 7pt)[#if more == none { anchor(item) }#captioned(item)#text(size: 8.5pt, more)]
  if item.parts.len() == 0 { block(breakable: false, spacing: 16pt, caption(none) + note) }
  for (index, part) in item.parts.enumerate() {
    let final = index == item.parts.len() - 1
    block(breakable: not part.whole, spacing: 16pt, width: 100%, {
      caption(if index > 0 { " (continued)" })
      part-of-table(part)
      if final { note }
    })
  }
}

#let notice(item) = {
  let (colour, fill) = (
    info: (navy, rgb("#eef4fc")),
    warning: (rgb("#935700"), rgb("#fdf5e2")),
    error: (rgb("#b02a26"), rgb("#fdeeee")),
  ).at(item.level)
  block(
    width: 100%, inset: (x: 9pt, y: 7pt), spacing: 8pt, fill: fill, stroke: (left: 2pt + colour),
    breakable: item.text.len() > 1500,
    text(size: 8.5pt)[#text(weight: "bold", fill: colour, item.word + ".") #breakable(item.text)],
  )
}

#let whole-figure(item, width) = block(breakable: false, spacing: 16pt, width: 100%, {
  anchor(item)
  block(spacing: 0pt, width: 100%, align(center, image(item.page.at(0), page: item.page.at(1), width: width, alt: item.alt)))
  block(above: 7pt, captioned(item))
})

// How far down its page the text has come. Each probe that depends on another costs one of Typst's five passes.
#let probed(act) = {
  block(spacing: 0pt, height: 0pt)[#metadata(none)<probe>]
  context act(query(selector(<probe>).before(here())).last().location().position().y)
}

#let shown(item, fitted) = if item.kind == "Section" {
  heading(level: item.level, numbering: if item.level < 4 { (..) => item.number }, breakable(item.title))
} else if item.kind == "Paragraph" {
  for (index, line) in item.texts.enumerate() {
    par(if index == 0 and item.lead != "" { strong(breakable(item.lead)) + " " } + breakable(line))
  }
} else if item.kind == "Bullets" {
  let items = item.items.map(breakable)
  block(above: 0.9em, below: 1.7em, (if item.numbered { enum } else { list })(tight: false, ..items))
} else if item.kind == "Facts" {
  let long = item.pairs.any(pair => pair.at(0).len() > 36)
  block(spacing: 12pt, breakable: item.pairs.len() > 12, grid(
    columns: (if long { 2.4in } else { auto }, 1fr), column-gutter: 16pt, row-gutter: 7pt,
    ..item.pairs.map(((name, value)) => (text(fill: muted, breakable(name)), breakable(value))).flatten(),
  ))
} else if item.kind == "Equation" {
  math.equation(block: true, alt: item.plain, eval(item.typst, mode: "math"))
} else if item.kind == "Notice" {
  notice(item)
} else if item.kind == "Table" {
  whole-table(item)
} else if fitted {
  // It shrinks by up to a fifth, to stay on the page of its heading.
  probed(y => {
    let room = page.height - 0.85in - y
    let height(share) = measure(whole-figure(item, share * 6.5in), width: 6.5in).height + 20pt
    whole-figure(item, 6.5in * (1, 0.95, 0.9, 0.85, 0.8).filter(share => height(share) < room).at(0, default: 1))
  })
} else {
  whole-figure(item, 100%)
}

// The title page.
#page(footer: none, {
  grid(
    columns: (auto, 1fr), column-gutter: if doc.logo { 24pt } else { 0pt }, align: (left + horizon, right + horizon),
    if doc.logo {
      context {
        let size = measure(image("logo"))
        image("logo", width: calc.min(2.6in, 0.85in * (size.width / size.height)), alt: "Logo")
      }
    },
    {
      set align(if doc.logo { right } else { left })
      text(size: 12pt, weight: "bold", fill: navy, breakable(doc.organization))
    },
  )
  v(1.1fr)
  if doc.series != "" { block(below: 16pt, text(size: 15pt, fill: muted, doc.series)) }
  block(text(size: if doc.title.len() > 90 { 20pt } else { 27pt }, weight: "bold", fill: navy, par(leading: 0.5em, breakable(doc.title))))
  if doc.subtitle != "" { block(above: 16pt, text(size: 14pt, breakable(doc.subtitle))) }
  block(spacing: 20pt, line(length: 100%, stroke: 1.5pt + navy))
  text(size: 11pt, fill: muted, given(doc.number, doc.date).map(breakable).join(linebreak()))
  v(1.6fr)
  if doc.signatures.len() > 0 {
    let blank(word) = grid.cell(stroke: (bottom: 0.5pt + muted), inset: (bottom: 5pt), word)
    let under(word) = grid.cell(inset: (top: 4pt, bottom: 24pt), text(size: 7.5pt, fill: muted, word))
    grid(
      columns: (1.05in, 1.3fr, 1.3fr, 0.7fr), column-gutter: 12pt, align: bottom,
      ..doc.signatures.map(((role, person)) => (
        grid.cell(inset: (bottom: 5pt), strong(role)), blank(breakable(person)), blank[], blank[],
        [], under[Name], under[Signature], under[Date],
      )).flatten(),
    )
  }
})

// Only a pattern gives a PDF reader its page labels, and in a pattern A and I would count.
#let paged(style) = if doc.letter.match(regex("^[B-HJ-Z]*$")) != none { prefix + style } else {
  (page, ..) => prefix + numbering(style, page)
}
#let shortened(words, most) = {
  let letters = words.clusters()
  if letters.len() > most { letters.slice(0, most - 1).join() + "…" } else { words }
}
#set page(
  header: block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: 0.4pt + rule), text(size: 8pt, fill: muted, grid(
    columns: (1fr, auto), column-gutter: 16pt, shortened(name, 80), shortened(doc.number, 30),
  ))),
  footer: text(size: 8pt, fill: muted, grid(
    columns: (1fr, auto), column-gutter: 16pt, shortened(given(doc.organization, doc.date).join(" · ", default: ""), 100),
    context counter(page).display(),
  )),
  numbering: paged("i"),
)

// The contents, and the lists of tables and figures.
#let listed(place, number, title, room, indent: 0pt, sticky: false) = block(breakable: false, sticky: sticky, spacing: 6.5pt, link(place, grid(
  columns: (indent, room, 1fr, 30pt), align: (left, left, left, right + bottom),
  [], number, [#title #box(width: 1fr, line(length: 100%, stroke: (paint: muted, thickness: 0.6pt, dash: "loosely-dotted")))],
  prefix + str(counter(page).at(place).first()),
)))
#let front(title) = heading(outlined: false, bookmarked: true, title)
#let widest(numbers) = numbers.map(number => number.len()).fold(0, calc.max) * 5.2pt + 10pt

#counter(page).update(1)
#front("Contents")
#context {
  let headings = query(heading.where(outlined: true)).filter(it => it.level < 3)
  let room(level) = widest(headings.filter(it => it.level == level).map(it => (it.numbering)()))
  let (outer, inner) = (room(1), room(2))
  for it in headings {
    if it.level == 1 {
      v(4pt)
      set text(weight: "bold")
      listed(it.location(), (it.numbering)(), it.body, outer)
    } else { listed(it.location(), (it.numbering)(), it.body, inner, indent: outer) }
  }
}
#for (kind, title) in (Table: "Tables", Figure: "Figures") {
  if holds(kind) {
    front(title)
    set text(size: 8.5pt)
    context {
      let found = query(label(kind))
      let room = widest(found.map(it => it.value.at(0)))
      for (index, it) in found.enumerate() {
        let sticky = index < found.len() - 1 and (index < 2 or index > found.len() - 5)
        listed(it.location(), it.value.at(0), breakable(it.value.at(1)), room, sticky: sticky)
      }
    }
  }
}

#set page(numbering: paged("1"))
#counter(page).update(1)
#for index in doc.order {
  let item = doc.blocks.at(index)
  if index in doc.starts { pagebreak(weak: true) }
  let led = index - 1 in doc.lead-ins or doc.blocks.at(index - 1).kind == "Section"
  let body = shown(item, index in doc.sheets and not led)
  if index in doc.lead-ins { block(sticky: true, spacing: 1.3em, body) } else { body }
}
