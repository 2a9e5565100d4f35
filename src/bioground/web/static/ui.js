// What the pages share. Text only ever enters the page as a text node.

export function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, value);
    else if (key.startsWith("on")) element[key] = guarded(value);
    else element[key] = value;
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export function showError(message) {
  Object.assign(document.getElementById("alert"), { textContent: message, hidden: !message });
}

export const guarded = (action) => async (...given) => {
  try {
    await action(...given);
  } catch (error) {
    showError(error.message);
  }
};

export async function request(path, method = "GET", body = undefined) {
  const isJson = body !== undefined && !(body instanceof FormData);
  const options = { method, body: isJson ? JSON.stringify(body) : body, headers: isJson ? { "Content-Type": "application/json" } : {} };
  const response = await fetch(`api/v1/${path}`, options).catch(() => {
    throw new Error("The server does not answer, so the last step was not carried out.");
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).detail ?? `The server failed (${response.status}).`);
  if (method !== "GET") showError("");
  return response;
}

export async function api(...given) {
  const response = await request(...given);
  return response.status === 204 ? null : response.json();
}

export const about = await api("about");

export function upload(path, fields) {
  const form = new FormData();
  for (const [name, files] of Object.entries(fields)) for (const file of files) form.append(name, file);
  if (Object.values(fields).flat().reduce((size, file) => size + file.size, 0) > about.most_bytes) {
    throw new Error(`That is more than ${about.most_bytes / 1e6} MB.`);
  }
  return api(path, "POST", form);
}

export function dropZone(label, onFiles, multiple = false) {
  const words = h("span", {}, label);
  const take = (files) => {
    if (!files.length) return null;
    words.textContent = files.map((file) => file.name).join(", ");
    return onFiles(files);
  };
  const input = h("input", { type: "file", multiple, "aria-label": label, onchange: async () => {
    const files = [...input.files];
    input.value = "";
    await take(files);
  } });
  const zone = h("label.drop", {
    ondragover: (event) => { event.preventDefault(); zone.classList.add("over"); },
    ondragleave: () => zone.classList.remove("over"),
    ondrop: (event) => { event.preventDefault(); zone.classList.remove("over"); return take([...event.dataTransfer.files]); },
  }, input, words);
  return zone;
}

export function termSearch(label, onChoice) {
  let terms = [], chosen = 0, shownFor = "";
  const list = h("ul.list.pick", { role: "listbox" });
  const choose = (term) => { input.value = ""; terms = []; draw(); input.blur(); return onChoice(term); };
  const draw = () => fill(list, terms.map((term, n) => h("li", { role: "option", "aria-selected": n === chosen, onmousedown: () => choose(term) },
    h("span.grow", {}, term.label, term.matched !== term.label && h("span.soft", {}, ` ${term.matched}`)), h("span.soft", {}, term.hpo_id))),
    input.value && !terms.length && h("li.soft", {}, "No term matches."));
  const input = h("input", {
    type: "text", placeholder: label, "aria-label": label, autocomplete: "off",
    oninput: async () => {
      const words = input.value;
      const found = words.trim().length > 1 ? await api(`terms?top=8&q=${encodeURIComponent(words)}`).catch(() => []) : [];
      if (words === input.value) { [terms, chosen, shownFor] = [found, 0, words]; draw(); }
    },
    onblur: () => fill(list),
    onkeydown: (event) => {
      if (event.key === "Enter" && terms[chosen] && shownFor === input.value) return choose(terms[chosen]);
      if (event.key === "Escape") return input.blur();
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && terms.length) { event.preventDefault(); chosen = (chosen + step + terms.length) % terms.length; draw(); }
      return null;
    },
  });
  return h("div.search", {}, input, list);
}

export function select(label, choices, value, onchange) {
  return h("select", { "aria-label": label, onchange: (event) => onchange(event.target.value) },
    Object.entries(choices).map(([key, words]) => h("option", { value: key, selected: key === value }, words)));
}

// Offsets count code points, and JavaScript's strings do not.
export function highlighted(text, spans, markOf) {
  const letters = [...text];
  const edges = [...new Set([0, letters.length, ...spans.flatMap((span) => [span.start, span.end])])].sort((a, b) => a - b);
  return edges.slice(1).map((end, n) => {
    const piece = letters.slice(edges[n], end).join("");
    const over = spans.filter((span) => span.start <= edges[n] && end <= span.end);
    return over.length ? markOf(piece, over) : piece;
  });
}

export const problems = (messages) => messages.map((message) => h("p.problem", {}, message));
export const exports = (path, formats) => Object.entries(formats).map(([format, label]) => h("a.button", { href: `api/v1/${path}/export?format=${format}` }, label));

// Shows a job's progress until it has ended. False if the user has left the page meanwhile.
export async function finished(page, id, doing) {
  while (page.isConnected) {
    const job = await api(`jobs/${id}`);
    if (job.status === "failed") throw new Error(job.error);
    if (job.status === "done") return true;
    fill(page, h("div.card.narrow", {}, h("h1", {}, job.name), h("progress", { max: job.total, value: job.done }),
      h("p.soft", {}, `${doing}: ${job.done} of ${job.total}. You may leave; it will be under Saved work.`)));
    await new Promise((done) => setTimeout(done, 300));
  }
  return false;
}

// A work's decisions, kept in step with other tabs.
export async function decisionsOf(page, id, rowsPath, onChange) {
  const made = [];
  let writes = 0;
  const decisions = {
    byRow: new Map(),
    async load() {
      const before = writes;
      const list = await api(`work/${id}/decisions`);
      const ids = (all) => [...all].map((decision) => decision.id).sort().join();
      if (before !== writes || ids(list) === ids(decisions.byRow.values())) return false;
      decisions.byRow = new Map(list.map((decision) => [decision.position, decision]));
      return true;
    },
    async decide(position, body) {
      const decision = await api(`${rowsPath}/rows/${position}`, "PUT", body);
      writes += 1;
      made.push(decision);
      decisions.byRow.set(position, decision);
    },
    // This tab's last decision; after a reload, the last of all.
    async undo() {
      const last = made.pop() ?? [...decisions.byRow.values()].sort((a, b) => a.id - b.id).pop();
      if (last) { await api(`work/${id}/decisions/${last.id}`, "DELETE"); writes += 1; await decisions.load(); }
      return last?.position;
    },
  };
  await decisions.load();
  const timer = setInterval(async () => {
    if (!page.isConnected) clearInterval(timer);
    else if (await decisions.load().catch(() => false)) onChange();
  }, 2000);
  return decisions;
}
