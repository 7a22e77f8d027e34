// Keeps the teacher's tally up to date, and the private key out of the address bar.
history.replaceState(null, "", location.pathname)

let shown
async function refresh() {
  const response = await fetch("tally").catch(() => null)
  const latest = response?.ok ? await response.text().catch(() => null) : null
  document.getElementById("offline").hidden = latest !== null
  if (latest !== null && latest !== shown) document.getElementById("tally").innerHTML = shown = latest
  setTimeout(refresh, 1000)
}
refresh()
