// Reports a click, or Enter, on a line of the concordance that the page has drawn as HTML.
export default function ({ setTriggerValue }) {
  const listening = new AbortController()
  function open(event) {
    const line = event.target.closest?.(".dqi-concordance p")
    const isSelecting = String(getSelection()) !== ""
    if (line && (event.key === "Enter" || (event.type === "click" && !isSelecting))) setTriggerValue("line", [...line.parentElement.children].indexOf(line))
  }
  for (const type of ["click", "keydown"]) document.addEventListener(type, open, { signal: listening.signal })
  return () => listening.abort()
}
