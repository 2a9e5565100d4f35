import { casePage } from "./case.js";
import { apiPage, savedPage, studiesPage } from "./lists.js";
import { papersPage } from "./papers.js";
import { surveyPage } from "./survey.js";
import { about, fill, h, showError } from "./ui.js";

const PAGES = { case: casePage, survey: surveyPage, papers: papersPage, studies: studiesPage, saved: savedPage, api: apiPage };

async function route() {
  const [wanted, id] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(PAGES, wanted) ? wanted : "case";
  const page = h("main", {}, h("p.empty", {}, "Loading…"));
  document.querySelector("main").replaceWith(page);
  document.onkeydown = null;
  showError("");
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  try {
    await PAGES[name](page, id && encodeURIComponent(id));
  } catch (error) {
    fill(page, h("div.card.narrow.empty", {}, h("h1", {}, "This could not be opened"), h("p", {}, error.message), h("a", { href: `#${name}` }, "Start again")));
  }
}

document.getElementById("about").textContent = `HPO ${about.releases.hpo} · ${about.model ? `text is sent to ${about.model}` : "no language model"}`;
addEventListener("hashchange", route);
route();
