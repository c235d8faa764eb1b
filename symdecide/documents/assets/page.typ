#set page(paper: "a4", margin: 2.4cm, numbering: "1")
#set text(font: "New Computer Modern", size: 11pt, lang: "en")
#set par(justify: true, spacing: 1em, leading: 0.62em)
#show heading: set par(justify: false)
#show heading: set block(above: 1.6em, below: 0.9em)
#show heading.where(level: 1): set text(size: 13pt)
#show heading.where(level: 2): set text(size: 11.5pt)
#set math.mat(column-gap: 0.8em)

#let title(body) = block(below: 1.4em, par(justify: false, text(size: 17pt, weight: "bold", body)))
#let lead(body) = block(width: 100%, sticky: true, par(body))

// Shrinks its content if it is wider than `room`.
#let fit(room, body) = context {
  let width = measure(body).width
  if width > room { box(scale(room / width * 100%, reflow: true, box(width: width, body))) } else { box(body) }
}
#let indent = 1.5em
#let room = 16.2cm - 16.5pt

// A displayed formula takes its whole height.
#let shown(body) = block(width: 100%, inset: (left: indent), above: 1.1em, below: 1.1em, {
  set par(justify: false)
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  body
})

// Each line has what stands left of the aligned sign, the rest, a reason, and whether it carries
// on the formula of the line above.
#let chain(..lines) = shown(context {
  let margin = calc.max(..lines.pos().map(line => measure(line.at(0)).width))
  let count = lines.pos().len()
  for (place, (before, after, reason, _)) in lines.pos().enumerate(start: 1) {
    // No line is left alone at the foot or the head of a page.
    let sticky = place < count and (place in (1, count - 1) or lines.pos().at(place).at(3))
    block(width: 100%, spacing: 0.8em, breakable: false, sticky: sticky, {
      h(margin - measure(before).width)
      box(before)
      h(0.28em)
      fit(room - margin - 4pt, after)
      if reason != [] {
        let why = text(size: 10pt, style: "italic", reason)
        if margin + measure(after).width + measure(why).width + 14pt > room { linebreak() }
        h(1fr)
        box(why)
      }
    })
  }
})

// A cell is an array of lines. The first lines of a row's cells share one baseline.
#let levelled(row) = {
  let ascent(line) = measure(box(height: 20cm, baseline: 20cm) + line).height - 20cm
  let strut = box(height: calc.max(..row.map(lines => ascent(lines.first()))))
  row.map(lines => stack(
    spacing: 0.7em, box(strut + lines.first()), ..lines.slice(1).map(line => h(1em) + line),
  ))
}
#let cells(count, ruled, ..items) = {
  let (first, ..rest) = items.pos().chunks(count).map(levelled)
  let rule(width) = table.hline(stroke: width)
  table(
    columns: count, stroke: none, align: left + top,
    inset: (x, y) => (left: if x > 0 { 12pt } else { 0pt }, right: 0pt, y: 4.5pt),
    ..if ruled { (table.header(rule(0.8pt), ..first, rule(0.5pt)),) } else { first },
    ..rest.flatten(),
    ..if ruled { (rule(0.8pt),) },
  )
}
#let grid-of(count, ruled, ..items) = shown(context {
  let body = cells(count, ruled, ..items)
  let size = measure(body)
  if size.height > 14cm and size.width <= room { body } else { fit(room, body) }
})
#let boxed(..items) = shown(context fit(
  room, box(stroke: 0.5pt, inset: (x: 8pt, y: 4pt), cells(1, false, ..items)),
))

#let picture(data, width, caption) = block(width: 100%, breakable: false, above: 1.6em, align(center, {
  image(data, format: "svg", width: calc.min(width, 16.2cm))
  par(justify: false, text(size: 10pt, caption))
}))
