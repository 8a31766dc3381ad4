// The page of a campaign: each finding, what was reached over time, and what never was.
import { byId, faint, html, redraw, table, tableRow } from "./dom.js";
import { grouped } from "./lists.js";
import { oddsView } from "./odds.js";
import { StepPlot } from "./plot.js";
import { linesView } from "./rows.js";
import { ruleOf } from "./rules.js";
import { coverageViews, showSourceOnDemand } from "./source.js";
import { counted } from "./words.js";

/** @param {number} seconds */
const duration = (seconds) => `${seconds.toFixed(seconds < 10 ? 2 : 0)} s`;

/** @param {string} id @param {string} heading @param {...(Child | Child[])} children */
const section = (id, heading, ...children) => html("section", { id, class: "card" }, html("h2", {}, heading), ...children);

/** @param {CampaignData} data @param {CampaignFinding} finding @param {number} place */
function findingView(data, { property, detail, run, failing_runs: runs, lines, packed }, place) {
  const isOfOdds = property === "stated_odds" && runs === 0;
  return html("section", { class: "card finding" },
    html("h2", {}, `Finding ${place + 1}: ${property} `, runs > 0 && faint(`failed in ${counted(runs, "run")}, first in run ${run}`)),
    html("p", { class: "headline" }, detail.split("\n")[0]),
    packed && html("p", {}, html("a", { href: `#finding=${place + 1}` }, "Open its explanation, and play it")),
    linesView([{ label: "the rule", text: ruleOf(property, data.conservation_name) }, ...lines]),
    isOfOdds && oddsView(data.rates.filter(({ fits }) => !fits)));
}

/** @param {CampaignData} data */
function reachView({ milestones, never, seconds, coverage }) {
  const rows = [...grouped(milestones, ({ what }) => what)].map(([what, own]) => {
    const missed = what === "lines of code" && coverage ? Math.max(coverage.lines - own.length, 0) : never.filter((each) => each.what === what).length;
    const plot = new StepPlot(0, seconds, own.length + missed);
    const line = plot.line([[0, 0], ...own.map((each, place) => /** @type {[number, number]} */ ([each.seconds, place + 1]))], "held");
    const last = own[own.length - 1];
    return tableRow({}, what, `${own.length}${missed > 0 ? ` of ${own.length + missed}` : ""}`, plot.view(`${what} reached over time`, line), `${duration(last.seconds)}, by run ${last.runs}`);
  });
  const each = milestones.filter(({ what }) => what !== "lines of code").map(({ seconds: when, runs, what, name }) => tableRow({}, duration(when), String(runs), what, name));
  return section("reached", "Reached over time",
    html("p", { class: "faint" }, "A line that still climbs at its end means that a longer search may reach more."),
    table(["what", "reached", `from the start to ${duration(seconds)}`, "last new"], rows),
    html("details", {}, html("summary", {}, "When each was first reached"), table(["after", "runs", "what", "name"], each)));
}

/** @param {CampaignData} data */
function neverView({ never }) {
  const rows = never.map(({ what, name, reasons }) => tableRow({}, what, name, reasons.join("; ")));
  return section("never", "Never reached", rows.length === 0
    ? html("p", {}, "Nothing: every verb was accepted, and every situation and loot event that the game declares came up.")
    : [html("p", { class: "faint" }, "Bugs behind these were not looked for."), table(["what", "name", "rejected as"], rows)]);
}

/** @param {CampaignData} data */
function checksView({ checks, conservation_name: conservation }) {
  const order = ["failed", "passed", "skipped"];
  const rows = [...checks].sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status)).map(({ name, status, reason, remedy, judged }) =>
    tableRow({}, name, ruleOf(name, conservation), html("span", { class: status === "failed" && "bad" }, status),
      status === "failed" ? "see the findings above" : status === "passed" ? `${judged.toLocaleString("en")} judged ${reason}` : [reason, remedy && faint(` (${remedy})`)]));
  return section("checks", "Checks", table(["check", "holds when", "result", "why"], rows));
}

/** @param {CampaignData} data */
export function showCampaign(data) {
  const played = `${counted(data.runs, "run")} and ${counted(data.ticks, "tick")} in ${duration(data.seconds)}`;
  byId("campaign").hidden = false;
  redraw(byId("campaign"),
    html("p", {}, `cairn played the game at random in search of bugs: ${played}${data.interrupted ? ", until a signal cut it short" : ""}.`),
    data.findings.map((finding, place) => findingView(data, finding, place)),
    data.known.length > 0 && section("known", "Set aside", linesView(data.known)),
    data.advice.length > 0 && section("advice", "What to do next", linesView(data.advice)),
    reachView(data), neverView(data),
    data.coverage && section("coverage", "The game's code", coverageViews(data.coverage)),
    data.rates.length > 0 && section("rates", "Odds", oddsView(data.rates)),
    checksView(data));
  if (data.coverage) showSourceOnDemand(byId("coverage"), data.coverage);
}
