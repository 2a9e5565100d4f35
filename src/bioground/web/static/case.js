import { about, api, dropZone, fill, h, highlighted, problems, request, select, termSearch, upload } from "./ui.js";

const STATUSES = { present: "Present", excluded: "Excluded", uncertain: "Uncertain", ignored: "Ignored" };
const NEXT = { present: "excluded", excluded: "ignored", ignored: "present", uncertain: "present" };
const SIGNS = { exact: "●", narrower: "▼", broader: "▲", related: "○", conflict: "✕" };
const LEGEND = "● same term · ▼ a kind of it is annotated · ▲ a broader term · ○ shared ancestor · ✕ annotated, but excluded";

export async function casePage(page, id) {
  const saved = id && (await api(`cases/${id}`));
  // `findings` has a term's status; `mentions` where the note says it.
  let state = saved?.content ?? { name: "", text: "", sex: "", mentions: [], findings: [], suggested: [], problems: [], revision: 0 };
  let editing = !saved, latest = 0, saving = Promise.resolve();
  const left = h("div"), genes = h("div.card"), bar = h("div.bar");
  const findingOf = (mention) => state.findings.find((finding) => finding.hpo_id === mention.hpo_id);
  const statusOf = (mention) => (mention.subject === "family" && !findingOf(mention).ofRelative ? "ignored" : findingOf(mention).status);
  const ids = (status) => state.findings.filter((finding) => finding.status === status).map((finding) => finding.hpo_id);
  const patient = () => ({ id: state.name || "case", sex: state.sex, hpo_ids: ids("present"), excluded_hpo_ids: ids("excluded"),
    uncertain_hpo_ids: ids("uncertain"), suggested_genes: state.suggested });

  async function load(given) {
    fill(genes, h("p.empty", {}, "Reading the case…"));
    const found = given.text?.trim() ? await api("extract", "POST", { text: given.text }) : { mentions: [], problems: [] };
    const lists = { hpo_ids: given.hpo_ids, excluded_hpo_ids: given.excluded_hpo_ids, uncertain_hpo_ids: given.uncertain_hpo_ids };
    const listed = given.hpo_ids?.length || given.excluded_hpo_ids?.length ? await api("rank?model=false", "POST", lists) : { terms: [], problems: [] };
    const findings = new Map(listed.terms.map((term) => [term.hpo_id, term]));
    const order = (m) => (m.subject === "family" ? 3 : ["present", "excluded", "uncertain"].indexOf(m.status));
    const notes = [];
    for (const m of found.mentions) {
      const said = found.mentions.filter((other) => other.hpo_id === m.hpo_id).map(order), best = Math.min(...said);
      if (findings.has(m.hpo_id)) continue;
      if (said.includes(0) && said.includes(1)) notes.push(`The note both reports and denies ${m.label}.`);
      findings.set(m.hpo_id, { hpo_id: m.hpo_id, label: m.label, status: ["present", "excluded", "uncertain", "ignored"][best], ofRelative: best === 3 });
    }
    state = { ...state, text: given.text ?? "", sex: given.sex || state.sex, mentions: found.mentions, findings: [...findings.values()], suggested: [],
      problems: [...(given.problems ?? []), ...found.problems, ...listed.problems, ...notes] };
    if (state.text.trim() && !found.mentions.length) state.problems.push("No finding was found in the note.");
    editing = false;
    await changed();
  }

  async function changed() {
    draw();
    const ranking = rerank();
    if (id) {
      saving = saving.catch(() => null).then(async () => { await api(`cases/${id}`, "PUT", { name: state.name, state }); state.revision += 1; });
      await saving;
    }
    await ranking;
  }

  async function rerank() {
    const turn = ++latest;
    if (!ids("present").length && !ids("uncertain").length) return fill(genes, h("p.empty", {}, "Genes appear here once the case has a present finding."));
    genes.classList.add("busy");
    const ranking = await api("rank?model=false", "POST", patient());
    if (turn !== latest) return null;
    genes.classList.remove("busy");
    return fill(genes, h("div.bar", {}, h("h2", {}, "Candidate genes"), about.model && h("button", { onclick: suggest }, "Add the model's suggestions")),
      problems(ranking.problems), grid(ranking), h("p.soft", {}, LEGEND));
  }

  async function suggest() {
    genes.classList.add("busy");
    const ranking = await api("rank", "POST", { ...patient(), suggested_genes: [], top: 500 });
    const named = ranking.genes.filter((gene) => gene.suggestions.length).sort((a, b) => a.suggestions[0].place - b.suggestions[0].place);
    Object.assign(state, { suggested: named.map((gene) => gene.symbol), problems: ranking.problems });
    await changed();
  }

  async function download(format) {
    const mentions = state.mentions.filter((m) => statusOf(m) !== "ignored").map((m) => ({ ...m, status: statusOf(m), subject: "patient" }));
    const response = await request(`cases/export?format=${format}`, "POST", { patient: patient(), note: state.text, mentions });
    h("a", { href: URL.createObjectURL(await response.blob()), download: format === "html" ? "report.html" : "phenopacket.json" }).click();
    if (format !== "html" && ids("uncertain").length) left.prepend(...problems(["Uncertain findings are not in the phenopacket."]));
  }

  async function save() {
    if (!(state.name = prompt("Name this case. Its note will be kept on the server.")?.trim() ?? "")) return;
    location.hash = `case/${(await api("cases", "POST", { name: state.name, state })).id}`;
  }

  function add(term) {
    state.findings = [...state.findings.filter((f) => f.hpo_id !== term.hpo_id), { hpo_id: term.hpo_id, label: term.label, status: "present" }];
    return changed();
  }

  function draw() {
    const disabled = !state.findings.length;
    fill(bar, h("h1", {}, state.name || "Case"), id ? h("span.soft", {}, "Changes are saved") : h("button", { disabled, onclick: save }, "Save"),
      h("button", { disabled, onclick: () => download("phenopacket") }, "Phenopacket"), h("button", { disabled, onclick: () => download("html") }, "Report"));
    const box = h("textarea", { value: state.text, spellcheck: false, "aria-label": "Clinical note", placeholder: "Paste a clinical note. It is not kept unless you save the case.",
      oninput: () => Object.assign(state, { text: box.value, mentions: [] }) });
    const mark = (piece, over) => h("mark", { "data-status": statusOf(over[0]), title: over.map((m) => m.label).join("; "),
      onclick: () => { findingOf(over[0]).status = NEXT[findingOf(over[0]).status]; return changed(); } }, piece);
    fill(left,
      h("div.card", {}, editing
        ? [box, h("div.bar", {}, h("button.primary", { onclick: () => load({ text: box.value }) }, "Find phenotypes")),
          dropZone("Or drop a phenopacket or a letter", async (files) => load(await upload("cases/read", { file: files.slice(0, 1) })))]
        : [h("div.bar", {}, h("h2", {}, "Note"), h("button", { onclick: () => { editing = true; draw(); } }, "Edit")),
          state.text && h("div.text", {}, highlighted(state.text, state.mentions, mark))], problems(state.problems)),
      h("div.card", {},
        h("div.bar", {}, h("h2", {}, "Findings"), select("Sex", { "": "Sex unknown", female: "Female", male: "Male" }, state.sex, (sex) => { state.sex = sex; return changed(); })),
        termSearch("Add a finding", add),
        h("ul.list", {}, state.findings.map((finding) => {
          const choice = select(finding.label, STATUSES, finding.status, (status) => { finding.status = status; return changed(); });
          choice.dataset.status = finding.status;
          return h("li", {}, h("span.grow", {}, finding.label, h("span.soft", {}, ` ${finding.hpo_id}${finding.ofRelative ? " · a relative's" : ""}`)), choice);
        }))));
  }

  fill(page, bar, h("div.split", {}, left, genes));
  draw();
  await rerank();
}

function grid(ranking) {
  const cell = (gene, term) => {
    const e = gene.evidence.find((evidence) => evidence.hpo_id === term.hpo_id);
    return e ? h(`td.cell.${e.match}`, { title: `${e.annotation_label}, through ${e.via_label} (${e.source})` }, SIGNS[e.match]) : h("td.cell");
  };
  return h("div.scroll", {}, h("table", {},
    h("thead", {}, h("tr", {}, h("th", {}, "#"), h("th", {}, "Gene"), h("th", {}, "Score"),
      ranking.terms.map((term) => h("th.term", {}, h("span", {}, { excluded: "No: ", uncertain: "Possible: " }[term.status], term.label))))),
    h("tbody", {}, ranking.genes.map((gene) => h("tr", {}, h("td", {}, gene.rank),
      h("th.gene", {}, h("b", {}, gene.symbol), h("div.soft", {}, gene.diseases[0]?.name ?? "No annotations", gene.suggestions.length > 0 && " · suggested")),
      h("td", {}, gene.score.toFixed(1)), ranking.terms.map((term) => cell(gene, term)))))));
}
