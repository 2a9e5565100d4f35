import { about, api, decisionsOf, dropZone, exports, fill, finished, h, highlighted, problems, upload } from "./ui.js";

function typed({ answer }) {
  if (Array.isArray(answer)) return answer.join("; ") || "None";
  return typeof answer === "boolean" ? (answer ? "Yes" : "No") : String(answer ?? "");
}
const shown = (row) => ({ not_reported: "Not reported", failed: "Failed", passages: "To answer" })[row.status] ?? typed(row);

function uploadForm(page) {
  const files = {};
  const start = h("button.primary", { disabled: true, onclick: async () => {
    Object.assign(start, { disabled: true, textContent: "Reading…" });
    try { location.hash = `papers/${(await upload("papers", files)).id}`; } finally { Object.assign(start, { disabled: false, textContent: "Ask" }); }
  } }, "Ask");
  const keep = (name) => (chosen) => { files[name] = chosen; start.disabled = !files.papers || !files.questions; };
  fill(page, h("div.card.narrow", {}, h("h1", {}, "Ask questions of papers"),
    h("p", {}, about.model ? "Each answer comes with quotes, which are checked against the paper." : "With no model, each question gets the best passages, and you fill in the answer."),
    dropZone("Drop papers: PDF, XML, HTML or Markdown", keep("papers"), true), dropZone("Drop a table with a question and a type on each row", keep("questions")), start));
}

export async function papersPage(page, id) {
  if (!id) return uploadForm(page);
  if (!(await finished(page, id, "Answering"))) return null;
  const work = await api(`papers/${id}`), width = work.questions.length;
  const grid = h("div.card.scroll.answers.tall"), detail = h("div.split");
  const decisions = await decisionsOf(page, id, `papers/${id}`, () => drawGrid());
  const rowAt = (n) => decisions.byRow.get(n)?.value ?? work.rows[n];
  let position = Math.max(work.rows.findIndex((row) => row.review), 0);

  function drawGrid() {
    const cell = (n) => h("td", {}, h("button", { "aria-pressed": n === position, onclick: () => open(n),
      "data-status": decisions.byRow.has(n) ? "mapped" : rowAt(n).review ? "review" : rowAt(n).status === "failed" ? "no_match" : "" },
      decisions.byRow.has(n) ? "✓ " : rowAt(n).review && "⚑ ", shown(rowAt(n))));
    fill(grid, h("table", {}, h("thead", {}, h("tr", {}, h("th", {}, "Paper"), work.questions.map((question) => h("th", {}, question.text)))),
      h("tbody", {}, work.papers.map((name, p) => h("tr", {}, h("th", {}, name), work.questions.map((_, q) => cell(p * width + q)))))));
  }

  async function open(n) {
    position = n;
    drawGrid();
    const paper = await api(`papers/${id}/rows/${n}`), row = rowAt(n), question = work.questions[n % width];
    if (position !== n) return;
    const spans = paper.spans.flatMap((span, quote) => (span ? [{ start: span[0], end: span[1], quote }] : []));
    const text = h("div.text", {}, highlighted(paper.text, spans, (piece, over) => h("mark", { "data-quote": over[0].quote }, piece)));
    const reveal = (quote) => { text.scrollTop = (text.querySelector(`[data-quote="${quote}"]`)?.offsetTop ?? 0) - 60; };
    const hints = { boolean: "yes or no", number: "a number", list: "items between semicolons", choice: question.choices.join(", "), text: "a few words" };
    const input = h("input.grow", { type: "text", value: typed(row), placeholder: hints[question.type], "aria-label": "Answer" });
    const save = async (answer) => { await decisions.decide(n, { answer }); await open(n); };
    fill(detail,
      h("div.card", {}, h("div.soft", {}, row.paper), h("h2", {}, row.question),
        h("form.bar", { onsubmit: (event) => { event.preventDefault(); return input.value.trim() ? save(input.value) : input.focus(); } }, input, h("button.primary", {}, "Confirm")),
        h("div.bar", {}, h("button", { onclick: () => save(null) }, "Not reported"), h("button", { onclick: async () => open((await decisions.undo()) ?? n) }, "Undo")),
        problems(row.problems),
        row.quotes.map((quote, q) => h(quote.verified ? "blockquote" : "blockquote.missing", { onclick: () => reveal(q) }, quote.text,
          h("span.soft", {}, " ", quote.verified ? [quote.section, quote.page && `p. ${quote.page}`].filter(Boolean).join(", ") : "not found in the paper")))),
      h("div.card", {}, text));
    reveal(spans[0]?.quote);
  }

  fill(page, h("div.bar", {}, h("h1", {}, work.name), exports(`papers/${id}`, { xlsx: "Workbook", csv: "Table", gold: "Confirmed answers as gold" })), grid, detail);
  return open(position);
}
