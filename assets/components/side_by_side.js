// Several people's parses of one question, a row for each target. Only what differs is marked.
export default function ({ parentElement, data }) {
  const make = (tag, ...children) => {
    const element = document.createElement(tag)
    element.append(...children)
    return element
  }
  const cell = (statements) => make("td", ...statements.map(([text, differs]) => make(differs ? "mark" : "span", text)))
  const head = make("tr", ...["Target", ...data.names].map((name) => make("th", name)))
  const rows = data.rows.map(([target, cells]) => make("tr", make("th", target), ...cells.map(cell)))
  parentElement.querySelector("table").replaceChildren(make("thead", head), make("tbody", ...rows))
}
