// Shared by the pages. Text from documents only ever becomes text nodes, never markup.

export const $ = (id) => document.getElementById(id);

if (location.hash.length > 1) {
  sessionStorage.key = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
}

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function showError(message) {
  $("error").textContent = message;
  $("error").hidden = !message;
}

// Resolves to the answer, or throws an Error with the server's message and status.
export async function api(path, body) {
  const headers = { "X-Key": sessionStorage.key ?? "", "X-Name": encodeURIComponent(sessionStorage.name ?? "") };
  const isJson = body !== undefined && !(body instanceof Blob);
  if (isJson) headers["Content-Type"] = "application/json";
  const options = { method: body === undefined ? "GET" : "POST", headers, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Error("The server does not answer, so nothing was saved. Start it again, then repeat this.");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.statusText}.` }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  showError("");
  return answer;
}

// Runs one request at a time. A key pressed meanwhile would act on something that the user has not seen yet.
export async function exclusively(work) {
  if (document.body.ariaBusy === "true") return;
  document.body.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    showError(error.message);
  } finally {
    document.body.ariaBusy = "false";
  }
}

// Each button with data-key is pressed by that key.
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox])")) return;
  const target = [...document.querySelectorAll("[data-key]")].find(
    (node) => node.dataset.key === event.key.toLowerCase() && node.checkVisibility(),
  );
  if (target) {
    event.preventDefault();
    target.click();
  }
});

// A text with each span as a <mark>. Spans count code points, as Python does.
export function marked(text, spans, propertiesOf) {
  const characters = Array.from(text);
  const nodes = [];
  let position = 0;
  for (const span of spans) {
    const [start, end] = [Math.max(span[0], position), span[1]];
    if (start >= end) continue;
    nodes.push(characters.slice(position, start).join(""), element("mark", propertiesOf(span), characters.slice(start, end).join("")));
    position = end;
  }
  return [...nodes, characters.slice(position).join("")];
}

export function documentHeading({ doc_id, title, description, date, url }) {
  const facts = element("p", { className: "soft" }, [title && doc_id, date, description].filter(Boolean).join(" · "));
  // Any other scheme, such as javascript:, stays text.
  if (url) facts.append(" ", /^https?:\/\//i.test(url) ? element("a", { href: url, rel: "noreferrer", target: "_blank" }, url) : url);
  return [element("h1", {}, title || doc_id), facts];
}
