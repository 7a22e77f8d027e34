// The parsing card. The server makes each edit and sends the parse back. Keys that are pressed
// while an edit is on its way wait for it, but those pressed while the next question is on its way
// are dropped, so that nobody accepts a parse unseen.
const KEYS = { a: "accept", enter: "accept", f: "frame", r: "role", t: "target", x: "delete", z: "undo", arrowleft: "back", arrowright: "forward", arrowup: "up", arrowdown: "down" }
const PATIENCE = 5000 // milliseconds before an action is sent again
const MOST_OPTIONS = 9

export default function ({ parentElement, data, setStateValue }) {
  const card = parentElement.querySelector(".card")
  const part = (name) => card.querySelector(`[data-part="${name}"]`)
  const state = (card.state ??= { keys: [], chosen: new Set() })
  const answer = part("answer")

  function send(message, { isEdit = false } = {}) {
    Object.assign(state, { waiting: true, keepsKeys: isEdit, prompt: null, chosen: new Set() })
    setStateValue("action", { ...message, turn: data.turn, sent: Date.now() })
    draw()
    state.timer = setTimeout(() => {
      send(message, { isEdit })
      part("status").textContent = "Not saved yet: the server has not answered. Trying again."
    }, PATIENCE)
  }

  function edit(action, details) {
    state.follow = action === "target" ? details.words[0] : undefined
    send({ edit: { action, number: state.current, ...details } }, { isEdit: true })
  }

  function ask(prompt) {
    state.prompt = { options: [], ...prompt, highlighted: 0 }
    answer.value = ""
    draw()
    answer.focus({ preventScroll: true })
    part("prompt").scrollIntoView({ block: "nearest" }) // a long parse pushes it off the screen
  }

  function withWords(question, then, options = []) {
    if (state.chosen.size) then({ words: [...state.chosen].sort((a, b) => a - b) })
    else ask({ question: `${question} Click them, or type their numbers, as in 3-5:`, takesWords: true, options, then })
  }

  function askForFrame(likely, then) {
    const others = data.names.filter((name) => !likely.some((option) => option.name === name))
    ask({ question: "Which frame?", options: [...likely, ...others.map((name) => ({ name, onlyIfTyped: true }))], then })
  }

  function command(name) {
    const frame = data.frames[state.current]
    if (state.waiting || card.querySelector(`[data-command="${name}"]`)?.disabled) return
    if (name === "up" || name === "down") {
      state.current = (state.current + (name === "up" ? -1 : 1) + data.frames.length) % (data.frames.length || 1)
      draw()
    } else if (name === "frame") {
      askForFrame(frame.choices, ({ name }) => edit("frame", { name }))
    } else if (name === "target") {
      withWords("Which words evoke it?", ({ words }) => {
        state.chosen = new Set(words)
        const likely = [...new Set(words.flatMap((word) => data.candidates[word]))]
        askForFrame(likely.map((name) => ({ name })), ({ name }) => edit("target", { name, words }))
      })
    } else if (name === "role") {
      ask({ question: `Which role of ${frame.name}?`, options: frame.allRoles, then: ({ name }) => {
        const instead = [...data.nulls, { name: "Remove it" }]
        withWords(`Which words are ${name}?`, ({ words, name: kind }) => edit("role", { name, words, null: data.nulls.some((option) => option.name === kind) ? kind : "" }), instead)
      } })
    } else if (name === "delete") {
      edit("delete", {})
    } else {
      send({ action: name })
    }
  }

  function matchingOptions() {
    const plain = (text) => text.toLowerCase().replaceAll("_", " ")
    const typed = plain(answer.value.trim())
    const rank = ({ name }) => (plain(name) === typed ? 0 : plain(name).startsWith(typed) ? 1 : 2)
    const found = state.prompt.options.filter((option) => (typed ? plain(option.name).includes(typed) : !option.onlyIfTyped))
    return found.sort((a, b) => rank(a) - rank(b)).slice(0, MOST_OPTIONS)
  }

  // "2 4-6" is the words 2, 4, 5 and 6. It gives none unless all of it is such numbers.
  function typedWords() {
    const runs = answer.value.trim().split(/[\s,]+/).map((run) => run.match(/^(\d+)(?:-(\d+))?$/))
    const exists = (number) => number >= 1 && number <= data.words.length
    if (!runs.every((run) => run && exists(+run[1]) && exists(+(run[2] ?? run[1])))) return []
    return data.words.map((_, word) => word).filter((word) => runs.some((run) => word + 1 >= +run[1] && word + 1 <= +(run[2] ?? run[1])))
  }

  function onTyping() {
    state.prompt.highlighted = 0
    if (state.prompt.takesWords) state.chosen = new Set(typedWords())
    draw()
  }

  // Returns whether the key was taken. A letter in the prompt is left to its box.
  function press(key) {
    const prompt = state.prompt
    if (!prompt) {
      if (key === "Escape") state.chosen.clear()
      if (KEYS[key.toLowerCase()]) command(KEYS[key.toLowerCase()])
      else draw()
      return key.toLowerCase() in KEYS
    }
    const options = matchingOptions()
    if (key === "Escape") Object.assign(state, { prompt: null, chosen: new Set() })
    else if (key === "ArrowDown" || key === "ArrowUp") prompt.highlighted = (prompt.highlighted + (key === "ArrowUp" ? -1 : 1) + options.length) % (options.length || 1)
    else if (key === "Enter" && prompt.takesWords && state.chosen.size) prompt.then({ words: [...state.chosen].sort((a, b) => a - b) })
    else if (key === "Enter") isHighlighting() && options[prompt.highlighted] && prompt.then(options[prompt.highlighted])
    else if (/^[1-9]$/.test(key) && !prompt.takesWords) options[key - 1] && prompt.then(options[key - 1])
    else return false
    draw()
    return true
  }

  // Where words are asked for, Enter alone must not choose a kind of null instantiation.
  const isHighlighting = () => !state.prompt.takesWords || answer.value.trim() !== "" || state.prompt.highlighted > 0

  function chooseWord(word, extend) {
    const first = extend ? Math.min(state.anchor ?? word, word) : word
    const last = extend ? Math.max(state.anchor ?? word, word) : word
    if (extend || !state.chosen.delete(word)) for (let n = first; n <= last; n++) state.chosen.add(n)
    state.anchor = word
    draw()
    if (state.prompt) answer.focus({ preventScroll: true })
  }

  function draw() {
    const current = data.frames[state.current]
    card.setAttribute("aria-busy", String(Boolean(state.waiting)))
    part("words").replaceChildren(...data.words.map((text, word) => {
      const role = current?.roles.find((role) => role.words.includes(word))
      const kind = current?.target.includes(word) ? "target" : role ? "filler" : ""
      const button = make("button", { className: kind, onclick: (event) => chooseWord(word, event.shiftKey) }, make("small", {}, word + 1), text)
      button.setAttribute("aria-pressed", String(state.chosen.has(word)))
      return button
    }))
    part("frames").replaceChildren(...data.frames.map(frameRow))
    if (!data.frames.length) part("frames").append(make("p", {}, "No frames. Press T to mark a target, or accept it as it is."))
    drawPrompt()
    const needsAFrame = { frame: !current, delete: !current, role: !current?.allRoles.length, down: data.frames.length < 2 }
    for (const button of card.querySelectorAll("[data-command]")) {
      button.disabled = data.disabled.includes(button.dataset.command) || Boolean(needsAFrame[button.dataset.command])
      button.onclick = () => command(button.dataset.command)
    }
  }

  function frameRow(frame, number) {
    const roles = frame.roles.map((role) => make("span", { className: `role ${role.foreign ? "foreign" : ""}` }, make("small", {}, role.name), role.filler))
    const open = number === state.current && frame.open.length ? [make("span", { className: "open" }, `Core roles still open: ${frame.open.join(", ")}`)] : []
    const name = make("span", { className: "name", title: frame.definition }, make("b", {}, frame.words), " ", frame.name, make("small", {}, frame.about))
    const row = make("div", { role: "option", onclick: () => { Object.assign(state, { current: number, prompt: null }); draw() } }, name, make("span", { className: "row" }, ...roles, ...open))
    row.setAttribute("aria-selected", String(number === state.current))
    return row
  }

  function drawPrompt() {
    const prompt = state.prompt
    part("prompt").hidden = !prompt
    if (!prompt) return answer.blur()
    part("asking").textContent = prompt.question
    part("options").replaceChildren(...matchingOptions().map((option, n) => {
      const key = prompt.takesWords ? [] : [make("kbd", {}, n + 1), " "]
      const button = make("button", { title: option.definition ?? "", onclick: () => prompt.then(option) }, ...key, option.name, make("small", {}, option.about ?? ""))
      button.setAttribute("aria-pressed", String(n === prompt.highlighted && isHighlighting()))
      return button
    }))
    if (prompt.takesWords && state.chosen.size) part("options").replaceChildren(make("button", { onclick: () => press("Enter") }, "These words ", make("kbd", {}, "Enter")))
  }

  function onKey(event) {
    const target = event.composedPath()[0]
    if (target !== answer && target.matches?.("input:not([type=checkbox]), textarea, select, [contenteditable]")) {
      if (event.key === "Enter") setTimeout(leaveSelectBox, 50)
      return
    }
    const isAnotherControl = event.key === "Enter" && target !== answer && target.matches?.("button, a, summary") && !state.prompt
    if (event.ctrlKey || event.metaKey || event.altKey || isAnotherControl || !card.isConnected || (event.repeat && !state.prompt)) return
    if (state.waiting && state.keepsKeys) state.keys.push(event.key)
    else if (!state.waiting && press(event.key)) event.preventDefault()
  }

  function pressWaitingKeys() {
    while (state.keys.length && !state.waiting) {
      const key = state.keys.shift()
      if (!press(key) && state.prompt) {
        answer.value = key === "Backspace" ? answer.value.slice(0, -1) : answer.value + (key.length === 1 ? key : "")
        onTyping()
      }
    }
    if (!state.keepsKeys) state.keys = []
  }

  const isNewTurn = state.turn !== data.turn
  if (isNewTurn) {
    clearTimeout(state.timer)
    const isNewQuestion = card.dataset.question !== data.question
    const added = data.frames.findLastIndex((frame) => frame.target[0] === state.follow)
    const current = isNewQuestion ? data.first : added >= 0 ? added : Math.min(state.current, data.frames.length - 1)
    Object.assign(state, { turn: data.turn, waiting: false, prompt: null, chosen: new Set(), current: Math.max(current, 0), follow: undefined })
    if (isNewQuestion || data.failed) state.keys = []
    card.dataset.question = data.question
    leaveSelectBox()
  }
  card.classList.toggle("finished", !data.question)
  if (!state.waiting) part("status").textContent = data.status
  answer.oninput = onTyping
  draw()
  if (isNewTurn) pressWaitingKeys()

  card.listening?.abort()
  const listening = (card.listening = new AbortController())
  document.addEventListener("keydown", onKey, { signal: listening.signal, capture: true })
  document.addEventListener("pointerup", (event) => event.target.closest?.("[role=option]") && setTimeout(leaveSelectBox, 50), { signal: listening.signal, capture: true })
  return () => {
    listening.abort()
    if (!card.isConnected) clearTimeout(state.timer)
  }
}

// Text goes in as text nodes, so a question is never read as HTML.
function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties)
  element.append(...children)
  return element
}

// A select box keeps the keyboard after a choice, and would take the card's keys as a search.
function leaveSelectBox() {
  if (document.activeElement?.matches("[role=combobox][aria-expanded=false]")) document.activeElement.blur()
}
