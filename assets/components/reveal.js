// Scrolls to the place where it is drawn, so that what a click has opened is in sight.
export default function ({ data, parentElement }) {
  if (!data.click || window.lastRevealed === data.click) return
  window.lastRevealed = data.click
  const place = (parentElement.host ?? parentElement).closest("[class*='st-key-revealed']")
  // The list is drawn after this, and the page must be long enough before it can scroll.
  setTimeout(() => place?.scrollIntoView({ behavior: "smooth", block: "start" }), 500)
}
