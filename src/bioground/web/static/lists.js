// The pages that only list things: saved work, studies, and the API.
import { api, fill, h } from "./ui.js";

const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const listing = (title, empty, rows) => h("div.card.narrow", {}, h("h1", {}, title), rows.length ? h("ul.list", {}, rows) : h("p.empty", {}, empty));

export async function savedPage(page) {
  const remove = async (work) => {
    if (!confirm(`Delete “${work.name}” and its decisions for good?`)) return;
    await api(`work/${work.id}`, "DELETE");
    await savedPage(page);
  };
  fill(page, listing("Saved work", "Nothing is saved yet. Surveys and papers are saved as you work, and cases when you ask.", (await api("work")).map((work) =>
    h("li", {}, h("div.grow", {}, h("a", { href: `#${work.kind}/${work.id}` }, work.name),
      h("div.soft", {}, [work.kind, when(work.created * 1000), work.status !== "done" && work.status, work.decisions && `${work.decisions} decided`].filter(Boolean).join(" · "))),
      h("button", { onclick: () => remove(work) }, "Delete")))));
}

export async function studiesPage(page, id) {
  const studies = await api("studies");
  if (!id) {
    return fill(page, listing("Studies", "No finished run was found. Make one with “bioground bench run”, or start the app with --studies FOLDER.", studies.map((study) =>
      h("li", {}, h("div.grow", {}, h("a", { href: `#studies/${study.id}` }, study.name), h("div.soft", {}, [study.task, ...study.models, when(study.started)].join(" · ")))))));
  }
  const study = studies.find((one) => one.id === id), waiting = h("p.empty", {}, "Writing the report…");
  if (!study) throw new Error("There is no such study.");
  const frame = h("iframe", { title: "Report", hidden: true, src: `api/v1/studies/${id}/report`, onload: () => { waiting.remove(); frame.hidden = false; } });
  return fill(page, h("div.bar", {}, h("h1", {}, study.name), h("a.button", { href: frame.src, download: "report.html" }, "Download")), waiting, frame);
}

export async function apiPage(page) {
  const { paths, components } = await api("openapi.json");
  const resolved = (schema) => (schema?.$ref ? components.schemas[schema.$ref.split("/").pop()] : schema);
  const typeOf = (s) => s.enum?.join(" | ") ?? s.anyOf?.map(typeOf).join(" or ") ?? (s.items ? `list of ${typeOf(s.items)}` : s.type ?? resolved(s).title);
  const fields = (title, content) => {
    const schema = resolved(Object.values(content ?? {})[0]?.schema);
    return schema?.properties && h("p", {}, h("b", {}, title), Object.entries(schema.properties).map(([name, field]) =>
      h("div", {}, h("code", {}, name), h("span.soft", {}, ` ${typeOf(field)}${schema.required?.includes(name) ? "" : ", optional"}`))));
  };
  fill(page, h("div.card.narrow", {}, h("div.bar", {}, h("h1", {}, "REST API"), h("a.button", { href: "api/v1/openapi.json" }, "OpenAPI file")),
    Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, route]) => h("details", {},
      h("summary", {}, h("code", {}, h("b", {}, method.toUpperCase()), ` ${path}`)), h("p", {}, route.description),
      (route.parameters ?? []).map((p) => h("div", {}, h("code", {}, p.name), h("span.soft", {}, ` ${typeOf(p.schema)}, in the ${p.in}. ${p.description ?? ""}`))),
      fields("Request", route.requestBody?.content), fields("Result", route.responses[200]?.content))))));
}
