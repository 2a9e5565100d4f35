import { api, decisionsOf, dropZone, exports, fill, finished, guarded, h, problems, select, termSearch, upload } from "./ui.js";

const WORDS = { review: "review", no_match: "no match", mapped: "mapped", not_mappable: "no term" };
const RELATIONS = { exact: "Exact: “no” excludes it", close: "Close", broader: "Broader than the question", narrower: "Narrower than the question", related: "Only related" };
const ROWS_SHOWN = 150;

export async function surveyPage(page, id) {
  if (!id) {
    return fill(page, h("div.card.narrow", {}, h("h1", {}, "Map a survey"),
      h("p", {}, "Each question gets an HPO term. You then check the doubtful ones, and every decision is saved as you make it."),
      dropZone("Drop a table of questions or a REDCap data dictionary", async (files) => { location.hash = `survey/${(await upload("surveys", { file: files.slice(0, 1) })).id}`; })));
  }
  if (!(await finished(page, id, "Mapping"))) return null;
  const survey = await api(`surveys/${id}`), terms = new Map();
  const decisions = await decisionsOf(page, id, `surveys/${id}`, () => draw());
  const weight = (row) => Object.keys(WORDS).indexOf(row.status) * 2 + (row.status === "review" ? 1 - row.confidence : row.confidence);
  const order = survey.rows.map((_, n) => n).sort((a, b) => weight(survey.rows[a]) - weight(survey.rows[b]));
  const rowAt = (n) => decisions.byRow.get(n)?.value ?? survey.rows[n];
  const isOpen = (n) => ["review", "no_match"].includes(rowAt(n).status);
  const list = h("ul.list.pick.tall", { role: "listbox", "aria-label": "Questions" }), detail = h("div.card"), count = h("h2");
  let place = Math.max(order.findIndex(isOpen), 0), pending = Promise.resolve();

  const go = (to) => { place = Math.min(Math.max(to, 0), order.length - 1); draw(); };
  // One at a time, so that quick keys act on the rows that they were meant for.
  const inTurn = (action) => (...given) => (pending = pending.then(guarded(() => action(...given))));
  const decide = async (body, step = 1) => { await decisions.decide(order[place], body); go(place + step); };
  const current = () => { const { hpo_id, relation, subject, answers } = rowAt(order[place]); return { hpo_id, relation, subject, answers }; };
  const accept = inTurn(() => decide(current()));
  const reject = inTurn(() => decide({ hpo_id: null }));
  const choose = inTurn((hpo_id) => decide(hpo_id === current().hpo_id ? current() : { hpo_id }));
  const amend = inTurn((change) => decide({ ...current(), ...change }, 0));
  const undo = inTurn(async () => { const position = await decisions.undo(); go(position === undefined ? place : order.indexOf(position)); });

  function candidate(row, { hpo_id, label }, n) {
    const more = h("div.soft");
    if (!terms.has(hpo_id)) terms.set(hpo_id, api(`terms/${hpo_id}`));
    terms.get(hpo_id).then(({ term, path }) => fill(more, h("div", {}, term.definition), h("i", {}, path.join(" › "))), () => terms.delete(hpo_id));
    return h("li", { "aria-selected": hpo_id === row.hpo_id, onclick: () => choose(hpo_id) }, h("kbd", {}, (n + 1) % 10),
      h("div.grow", {}, h("b", {}, label), h("span.soft", {}, ` ${hpo_id}`), more));
  }

  function draw() {
    const first = Math.max(place - ROWS_SHOWN / 2, 0), row = rowAt(order[place]), open = order.filter(isOpen).length;
    fill(count, open ? `${open} of ${order.length} left to review` : `All ${order.length} are settled`);
    fill(list, order.slice(first, first + ROWS_SHOWN).map((n, offset) => h("li", { role: "option", "aria-selected": first + offset === place, onclick: () => go(first + offset) },
      h("div.grow", {}, rowAt(n).question || "(no text)", h("div.soft", {}, rowAt(n).label)),
      h("span.tag", { "data-status": rowAt(n).status }, decisions.byRow.has(n) && "✓ ", WORDS[rowAt(n).status]))));
    list.querySelector("[aria-selected=true]").scrollIntoView({ block: "nearest" });
    fill(detail, h("div.soft", {}, [row.id, row.section, row.options].filter(Boolean).join(" · ")), h("h2", {}, row.question),
      h("p", {}, row.reason, h("span.soft", {}, ` Confidence ${row.confidence.toFixed(2)}`)), problems(row.problems),
      h("div.bar", {}, h("button.primary", { onclick: accept }, "Accept", h("kbd", {}, "A")), h("button", { onclick: reject }, "No term", h("kbd", {}, "R")),
        h("button", { onclick: undo }, "Undo", h("kbd", {}, "U")), h("span.soft", {}, "↑ ↓ move · 1–0 choose · / search")),
      row.hpo_id && h("div.bar", {}, select("Relation", RELATIONS, row.relation, (relation) => amend({ relation })),
        select("About", { patient: "About the participant", family: "About relatives" }, row.subject, (subject) => amend({ subject })),
        h("input.grow", { type: "text", value: row.answers, "aria-label": "What the answers mean", onchange: (event) => amend({ answers: event.target.value }) })),
      termSearch("Search for another term", (term) => choose(term.hpo_id)),
      h("ul.list.pick", {}, survey.rows[order[place]].candidates.map((one, n) => candidate(row, one, n))));
  }

  document.onkeydown = (event) => {
    if (event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const move = (step) => inTurn(() => go(place + step));
    const numbered = () => { const one = survey.rows[order[place]].candidates[(Number(event.key) + 9) % 10]; return one && choose(one.hpo_id); };
    const keys = { a: accept, r: reject, u: undo, arrowdown: move(1), j: move(1), arrowup: move(-1), k: move(-1), "/": () => detail.querySelector(".search input").focus() };
    const action = /^\d$/.test(event.key) ? numbered : keys[event.key.toLowerCase()];
    if (action) { event.preventDefault(); action(); }
  };
  fill(page, h("div.bar", {}, h("h1", {}, survey.name), exports(`surveys/${id}`, { xlsx: "Workbook", sssom: "SSSOM", tsv: "Curated file" })),
    h("div.split", {}, h("div.card", {}, count, list), detail));
  return draw();
}
