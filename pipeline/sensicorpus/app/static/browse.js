import { $, api, documentHeading, element, exclusively } from "./common.js";

function result(row) {
  const text = element("p", {}, row.text);
  const readAll = element("button", {}, "Read it all");
  readAll.onclick = () =>
    exclusively(async () => {
      const whole = await api(`document?id=${encodeURIComponent(row.doc_id)}`);
      Object.assign(text, { textContent: whole.text, className: "document" });
      readAll.remove();
    });
  const chips = [...row.types.map((name) => [name, "chip sensitive"]), ...row.tags.map((name) => [name, "chip"])];
  const footer = element("div", { className: "row" }, readAll, ...chips.map(([name, className]) => element("span", { className }, name)));
  return element("article", { className: "panel" }, ...documentHeading(row), text, footer);
}

function search(skip) {
  return exclusively(async () => {
    const query = new URLSearchParams({ text: $("words").value, type: $("type").value, tag: $("tag").value, skip });
    const answer = await api(`search?${query}`);
    for (const [list, names] of [[$("type"), answer.types], [$("tag"), answer.tags]]) {
      if (list.length === 1) list.append(...names.map((name) => new Option(name)));
    }
    if (!skip) $("found").replaceChildren();
    $("found").append(...answer.found.map(result));
    $("count").textContent = `${answer.count} documents`;
    $("more").hidden = $("found").childElementCount >= answer.count;
  });
}

$("search").onsubmit = $("type").onchange = $("tag").onchange = (event) => {
  event.preventDefault();
  search(0);
};
$("more").onclick = () => search($("found").childElementCount);
search(0);
