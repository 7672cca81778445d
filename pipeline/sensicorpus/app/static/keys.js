// Keys, jumps between marks, and a word on what is being saved. Every page works without this.
const status = document.getElementById("status");
const PATIENCE_MS = 5000;
let isEdited = false;
let isSending = false;
let stop = -1;

function say(words) {
  status.replaceChildren(Object.assign(document.createElement("span"), { textContent: words }));
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (isTyping && event.key === "Escape") return event.target.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key.toLowerCase() === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  // A key that is held down must not decide the next item too.
  if (!event.repeat || control.dataset.jump) control.click();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  // The second half of a double click may land on the next item.
  if (button?.form && button.type === "submit" && event.detail > 1) event.preventDefault();
  if (!button?.dataset.jump) return;
  const stops = document.querySelectorAll("[data-stop]");
  stop = (Math.max(stop + Number(button.dataset.jump), -1) + stops.length) % stops.length;
  stops[stop].focus({ preventScroll: true });
  stops[stop].scrollIntoView({ block: "center" });
});

document.addEventListener("input", (event) => {
  isEdited ||= Boolean(event.target.closest("[data-decision]"));
  const most = event.target.dataset.mostMb;
  if (most && event.target.files[0]?.size > most * 2 ** 20) {
    event.target.value = "";
    say(`✗ That file is larger than ${most} MB. Use sensicorpus scan for it.`);
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (isSending) {
    event.preventDefault();
    return say("Still waiting for the server. What you just pressed was not sent.");
  }
  const saves = "decision" in form.dataset && !("discards" in (event.submitter?.dataset ?? {}));
  if (isEdited && !saves && !confirm("Your changes are not saved. Leave them?")) return event.preventDefault();
  [isEdited, isSending] = [false, true];
  say(saves ? "Saving…" : "Working…");
  if (saves) setTimeout(() => say("The server has not answered, so this may or may not be saved. Reload to see."), PATIENCE_MS);
  if ("slow" in form.dataset) setTimeout(() => (form.inert = true));
});

addEventListener("beforeunload", (event) => isEdited && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// Selected words go into the field that asks for them.
document.addEventListener("mouseup", () => {
  const selection = getSelection();
  const words = selection.toString().replace(/\s+/g, " ").trim();
  for (const field of words ? document.querySelectorAll("[data-selection-of]") : []) {
    if (!document.querySelector(field.dataset.selectionOf).contains(selection.getRangeAt(0).commonAncestorContainer)) continue;
    const adds = "adds" in field.dataset;
    field.value = adds && field.value ? `${field.value} | ${words}` : words;
    isEdited ||= adds;
  }
});
