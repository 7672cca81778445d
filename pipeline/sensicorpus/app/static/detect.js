import { $, api, element, exclusively, marked } from "./common.js";

let choices;

async function detect() {
  $("results").replaceChildren();
  const text = $("text").value;
  if (!text.trim()) return;
  const detectors = [$("first").value, $("second").value].filter(Boolean);
  const { spans, results } = await api("detect", { text, type: $("type").value, detectors });
  for (const { detector, threshold, probabilities } of results) {
    const flagged = spans.map((span, index) => [...span, probabilities[index]]).filter((span) => span[2] >= threshold);
    const shown = marked(text, flagged, (span) => ({ title: `${Math.round(100 * span[2])}%` }));
    const heading = element("h1", {}, `${detector}: ${flagged.length} of ${spans.length} flagged`);
    $("results").append(element("div", {}, heading, element("div", { className: "panel document" }, ...shown)));
  }
}

async function showExamples() {
  $("definition").textContent = Object.fromEntries(choices.types)[$("type").value];
  const examples = await api(`examples?type=${encodeURIComponent($("type").value)}`);
  const button = (text, className) => {
    const onclick = () => {
      $("text").value = `${$("text").value}\n\n${text}`.trimStart();
      exclusively(detect);
    };
    return element("button", { className: `example ${className}`, onclick }, text);
  };
  $("examples").replaceChildren(...examples.sensitive.map((text) => button(text, "yes")), ...examples.not_sensitive.map((text) => button(text, "no")));
}

async function loadFile() {
  const [file] = $("file").files;
  if (!file) return;
  $("results").replaceChildren();
  if (file.size > choices.megabytes * 2 ** 20) throw new Error(`The limit for an upload is ${choices.megabytes} MB.`);
  const { text, unread } = await api(`read?name=${encodeURIComponent(file.name)}`, file);
  $("text").value = text;
  $("unread").textContent = unread.length ? `Warning: ${unread.join("; ")}` : "";
  await detect();
}

$("run").onclick = $("first").onchange = $("second").onchange = () => exclusively(detect);
$("type").onchange = () => exclusively(() => showExamples().then(detect));
$("more").onclick = () => exclusively(showExamples);
$("file").onchange = () => exclusively(loadFile);
$("text").oninput = () => ($("unread").textContent = "");
exclusively(async () => {
  choices = await api("choices");
  $("corpus").textContent = choices.corpus;
  $("type").append(...choices.types.map(([name]) => new Option(name)));
  for (const list of ["first", "second"]) $(list).append(...choices.detectors.map((name) => new Option(name)));
  await showExamples();
});
