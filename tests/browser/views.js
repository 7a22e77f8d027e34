// What test_views.py needs to know about a page.
const ids = (names) => names.split(" ").map((name) => `[data-testid=st${name}]`).join()
const CONTROLS = ids(
  "Selectbox MultiSelect Slider Checkbox ButtonGroup Radio Tabs TextInput NumberInput Pagination PlotlyChart DataFrame")

// The kind and label of each control on show, by a name with which it is also marked.
window.findControls = () => {
  const found = {}
  for (const control of document.querySelector(ids("Main")).querySelectorAll(CONTROLS)) {
    if (!control.checkVisibility() || control.closest(`${ids("Form")}, details:not([open])`)) continue
    const label = control.querySelector(ids("WidgetLabel"))?.textContent.trim() ?? ""
    const key = control.closest(ids("ElementContainer"))?.className.match(/st-key-(\S+)/)?.[1]
    // The numbers at the end of a grid's or a chart's key change as it is used.
    const name = (key ?? label.replace(/\W/g, "-")).replace(/(_-?\d+)+$/, "")
    control.dataset.control = name
    found[name] = [control.dataset.testid, label]
  }
  return found
}

// All that the page says, with the state of its controls and the first rows of its grids.
window.seeView = () => {
  const parts = document.querySelectorAll(`:is(${ids("SidebarUserContent Main")}) ${ids("ElementContainer")}`)
  const told = (part) => !part.closest(".st-key-notices, details") && !part.querySelector(ids("PlotlyChart VegaLiteChart"))
  return [...parts].filter(told).map((part) => {
    const controls = part.querySelectorAll("input:not([type=file]), [aria-checked], [aria-pressed], [aria-current]")
    const states = [...controls].map(
      (c) => c.ariaChecked ?? c.ariaPressed ?? c.ariaCurrent ?? (c.type === "checkbox" ? c.checked : c.value))
    const rows = [...part.querySelectorAll("canvas tr")].slice(0, 3)
    const cells = rows.map((row) => [...row.children].slice(0, 2).map((cell) => cell.textContent))
    return [rows.length ? cells : part.innerText, ...states].join("|")
  }).filter(Boolean)
}

// Whether the caption under a grid says that its rows open in Compare.
window.listsPairs = (grid) =>
  /in Compare|compare the two/.test(grid.closest(ids("LayoutWrapper"))?.nextElementSibling?.textContent)

// A grid draws its cells a moment after the run has ended.
window.gridsAreDrawn = () =>
  [...document.querySelectorAll(ids("DataFrame"))]
    .filter((grid) => grid.checkVisibility() && !grid.closest("details:not([open])"))
    .every((grid) => grid.querySelector("canvas tr"))
