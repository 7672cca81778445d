import { $, api, element, exclusively, marked } from "./common.js";

const ANSWERS = ["sensitive", "not_sensitive", "skip"];
let state;
// In code points, as Python counts. JavaScript's own indexes count an emoji twice.
let spans = [];

function drawSentence() {
  const remove = (start) => {
    spans = spans.filter((span) => span[0] !== start);
    drawSentence();
  };
  $("sentence").replaceChildren(...marked(state.card.text, spans, ([start]) => ({ onclick: () => remove(start) })));
}

// How many code points of the sentence come before a point on the page.
function offsetOf(node, offset) {
  const range = document.createRange();
  range.selectNodeContents($("sentence"));
  if (range.comparePoint(node, offset) < 0) return 0;
  if (range.comparePoint(node, offset) === 0) range.setEnd(node, offset);
  return Array.from(range.toString()).length;
}

function markSelection() {
  const selection = getSelection();
  if (!state?.card || selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const characters = Array.from(state.card.text);
  let [start, end] = [offsetOf(range.startContainer, range.startOffset), offsetOf(range.endContainer, range.endOffset)];
  while (start < end && characters[start] === " ") start++;
  while (start < end && characters[end - 1] === " ") end--;
  if (start === end) return;
  const touching = spans.filter((span) => span[0] <= end && span[1] >= start);
  const joined = [Math.min(start, ...touching.flat()), Math.max(end, ...touching.flat())];
  spans = [...spans.filter((span) => !touching.includes(span)), joined].sort((a, b) => a[0] - b[0]);
  selection.removeAllRanges();
  drawSentence();
}

function show(answer) {
  state = answer;
  const { card, vote } = state;
  $("corpus").textContent = state.corpus;
  $("user").textContent = state.user;
  $("count").textContent = `${card ? `Task ${state.position + 1} · ` : ""}${state.done} of ${state.total} done`;
  Object.assign($("progress"), { max: state.total, value: state.done });
  $("sign-in").hidden = true;
  $("controls").hidden = false;
  $("task").hidden = !card;
  $("finished").hidden = Boolean(card);
  $("back").disabled = state.position === 0;
  $("revisit").hidden = !state.skipped.length;
  $("revisit").replaceChildren(element("kbd", {}, "R"), ` Revisit the ${state.skipped.length} that you skipped`);
  for (const name of ANSWERS) Object.assign($(name), { disabled: !card, ariaPressed: vote?.answer === name });
  if (!card) return;
  $("about").hidden = !card.title && !card.description;
  $("type").textContent = card.task.type;
  for (const field of ["definition", "title", "description"]) $(field).textContent = card[field];
  for (const field of ["before", "after"]) $(field).textContent = card[field].join("\n");
  $("others").replaceChildren(
    ...state.others.map((other) =>
      element(
        "p",
        {},
        element("span", { className: `chip ${other.answer}` }, other.answer.replace("_", " ")),
        ` ${other.user} `,
        ...other.spans.map(([start, end]) => element("mark", {}, Array.from(card.text).slice(start, end).join(""))),
      ),
    ),
  );
  spans = vote?.spans ?? [];
  drawSentence();
}

async function open(position) {
  try {
    show(await api(position === undefined ? "task" : `task?position=${position}`));
  } catch (error) {
    if (!state && error.status !== 403) {
      $("sign-in").hidden = false;
      $("name").value ||= localStorage.lastName ?? "";
      $("name").focus();
    }
    if (error.status !== 401) throw error;
  }
}

for (const name of ANSWERS) {
  $(name).onclick = () =>
    exclusively(async () => {
      $(name).blur();
      show(await api("vote", { task: state.card.name, vote: name, spans: name === "sensitive" ? spans : [] }));
    });
}
let revisited = -1;
$("back").onclick = () => exclusively(() => open(state.position - 1));
$("revisit").onclick = () =>
  exclusively(() => open((revisited = state.skipped.find((position) => position > revisited) ?? state.skipped[0])));
$("sign-in").onsubmit = (event) => {
  event.preventDefault();
  sessionStorage.name = localStorage.lastName = $("name").value;
  $("name").blur();
  exclusively(open);
};
document.addEventListener("mouseup", markSelection);
exclusively(open);
