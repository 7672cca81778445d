import { $, api, documentHeading, element, exclusively } from "./common.js";

let state;

function typeRow({ name, definition, probability, label }, index) {
  const box = element("input", { type: "checkbox", name, checked: label === 1 });
  const key = index < 9 ? [element("kbd", {}, (box.dataset.key = index + 1))] : [];
  const chance = element("span", { className: "soft push" }, probability === null ? "" : `${Math.round(100 * probability)}%`);
  return element("label", { className: "choice" }, ...key, box, element("b", {}, name), chance, element("small", { className: "soft" }, definition));
}

function show(answer) {
  state = answer;
  $("corpus").textContent = state.corpus;
  $("count").textContent = `${state.document ? `Rank ${state.position + 1} · ` : ""}${state.done} of ${state.total} reviewed`;
  Object.assign($("progress"), { max: state.total, value: state.done });
  $("task").hidden = $("confirm").disabled = $("skip").disabled = !state.document;
  $("finished").hidden = Boolean(state.document);
  $("back").disabled = state.position === 0;
  if (!state.document) return;
  $("heading").replaceChildren(...documentHeading(state.document));
  $("text").textContent = state.document.text;
  $("status").textContent = state.reviewed ? "As you confirmed it." : "The ticks are the model's guess. Correct them, then confirm.";
  $("types").replaceChildren(...state.types.map(typeRow));
  $("tags").value = state.tags.join(", ");
  document.activeElement.blur();
  scrollTo(0, 0);
}

const open = (query = "") => exclusively(async () => show(await api(`review${query}`)));

$("confirm").onclick = () =>
  exclusively(async () => {
    const labels = Object.fromEntries([...$("types").querySelectorAll("input")].map((box) => [box.name, Number(box.checked)]));
    show(await api("review", { doc_id: state.document.doc_id, labels, tags: $("tags").value.split(",") }));
  });
$("tags").onkeydown = (event) => {
  if (event.key === "Enter" && !event.repeat) $("confirm").click();
};
$("back").onclick = () => open(`?position=${state.position - 1}`);
$("skip").onclick = () => open(`?position=${state.position + 1}`);
open();
