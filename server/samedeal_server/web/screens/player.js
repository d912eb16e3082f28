// /player/ID, and ?page=N for older races

import { actions, linkButton, panel, quiet, table } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { nameTag } from "../ui/names.js";
import { setTitle } from "../ui/router.js";
import { counted, fineTime, momentText, ordinal, signed } from "../ui/wording.js";
import { session, state } from "../wire/session.js";

const PAGE_ROWS = 20;

/** @param {import("../ui/router.js").Visit} visit */
export async function playerScreen({ root, parts: [player], query, signal }) {
  const page = Math.max(Math.floor(Number(query.get("page"))) || 1, 1);
  const profile = await session.lookUp("profile", { player, offset: (page - 1) * PAGE_ROWS, limit: PAGE_ROWS });
  if (signal.aborted) return;
  setTitle(profile.name);
  const history = panel(
    "Races",
    profile.history.length > 0
      ? h("ul", { class: "listings" }, profile.history.map(pastRace))
      : quiet("No races to show yet."),
    actions(
      page > 1 && linkButton("Newer", `?page=${page - 1}`, "small"),
      profile.more && linkButton("Older", `?page=${page + 1}`, "small"),
    ),
  );
  root.replaceChildren(
    h(
      "div",
      { class: "page" },
      h("h1", {}, nameTag(profile, []), " ", h("small", { class: "tag" }, `#${profile.player.slice(0, 4)}`)),
      h("div", { class: "columns" }, profile.careers.map(career)),
      h("div", { class: "columns" }, history, panel("Rivals", rivalsTable(profile.rivals))),
    ),
  );
}

/** @param {Wire.Career} career */
function career({ game, rating, rated_races, streak, best_streak, fastest_win_ms }) {
  const figures = [
    [`Rating, ${counted(rated_races, "race")}`, rating ?? "–"],
    [`Streak, best ${best_streak}`, streak],
    ["Fastest win", fastest_win_ms === undefined ? "–" : fineTime(fastest_win_ms)],
  ].map(([label, value]) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return panel(state.titleOf(game), h("dl", { class: "figures" }, figures));
}

/** @param {Wire.PastRace} past */
function pastRace({ race, game, kind, finished, place, racers, score, date, rating_change }) {
  const outcome = kind === "daily" ? "Daily" : racers > 1 ? `${ordinal(place)} of ${racers}` : "Solo";
  const facts = [outcome, counted(score, "card"), rating_change !== undefined && `rating ${signed(rating_change)}`];
  return h(
    "li",
    {},
    h(
      "div",
      {},
      h("b", {}, facts.filter(Boolean).join(" · ")),
      quiet(`${state.titleOf(game)} · ${momentText(finished)}`),
    ),
    // A daily's replay is secret until its day has closed.
    kind === "daily"
      ? linkButton("That day", `/daily/${game}/${date}`, "small")
      : linkButton("Replay", `/replay/${race}`, "small"),
  );
}

/** @param {Wire.Rival[]} rivals */
function rivalsTable(rivals) {
  if (rivals.length === 0) return quiet("No races against other players yet.");
  const rows = rivals.map((rival) => ({
    cells: [nameTag(rival, rivals, { linked: true }), rival.wins, rival.losses, rival.ties],
  }));
  return table(["Against", "#Won", "#Lost", "#Tied"], rows);
}
