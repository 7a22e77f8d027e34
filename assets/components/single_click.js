// When an item leaves a list, the next one's button may lie under the pointer. So a button whose
// key begins with "remove_", "settle_" or "join_with_" ignores the second click of a double click.
const ONCE = ["remove_", "settle_", "join_with_"].map((key) => `[class*='st-key-${key}']`).join()

export default function () {
  const ignoreRepeat = (event) => {
    if (event.detail > 1 && event.target.closest?.(ONCE)) event.stopPropagation()
  }
  addEventListener("click", ignoreRepeat, true)
  return () => removeEventListener("click", ignoreRepeat, true)
}
