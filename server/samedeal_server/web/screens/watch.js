// /watch, /watch/CODE, /watch/CODE#SECRET and /overlay/CODE

import { raceClock } from "../race/clock.js";
import { publicRaces } from "../race/listings.js";
import { parkAfterVisit } from "../race/parking.js";
import { liveStandings, pointsTable } from "../race/standings.js";
import { runStage } from "../scenes/stage.js";
import { panel, waiting } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { setTitle } from "../ui/router.js";
import { session, state } from "../wire/session.js";

const OVERLAY_ROWS = 12;

/** @param {import("../ui/router.js").Visit} visit */
export async function watchScreen(visit) {
  const { root, parts, signal } = visit;
  const request = { type: "watch", race: parts.at(0), secret: location.hash.slice(1) || undefined };
  setTitle("Watch");
  parkAfterVisit(signal);
  await session.ask(request);
  if (!state.race && !signal.aborted) {
    const promise = waiting("No public race is running. The best one will appear here as soon as it starts.");
    root.replaceChildren(
      h("div", { class: "page narrow" }, h("h1", {}, "Watch"), promise, panel("Public races", publicRaces(signal))),
    );
  }
  runStage(visit, request);
}

/**
 * The standings alone, on a transparent page, for a stream to lay over its picture.
 * @param {import("../ui/router.js").Visit} visit
 */
export async function overlayScreen({ root, parts, signal }) {
  const request = { type: "watch", race: parts.at(0), players: [] };
  parkAfterVisit(signal);
  await session.ask(request);
  if (signal.aborted) return;
  const [title, standings] = [h("h1"), h("div")];

  function draw() {
    const { race } = state;
    session.standing = { ...request, race: request.race && (race?.race ?? request.race) };
    render(title, race ? state.titleOf(race.game) : "Waiting for a race");
    const between = race?.state === "lobby" && race.points;
    render(
      standings,
      between ? pointsTable(between.slice(0, OVERLAY_ROWS)) : race && liveStandings(race, OVERLAY_ROWS),
    );
  }

  root.replaceChildren(h("div", { class: "overlay" }, h("header", {}, title, raceClock(signal)), standings));
  session.on("change", draw, signal);
  draw();
}
