// A player who goes to another page keeps their place: a slip of the Back button must not cost a daily, or a room.

import { button } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { navigate } from "../ui/router.js";
import { session, state } from "../wire/session.js";

let parkedRoom = "";

/** @param {Wire.Race} race */
const roomOf = (race) => race.code ?? race.race;

export function startParking() {
  session.on("race", (race) => {
    const address = `/r/${race.race}`;
    if (roomOf(race) !== parkedRoom) parkedRoom = "";
    else if (race.state === "countdown" && state.isRacing && location.pathname !== address) navigate(address);
  });
  session.on("left", unpark);
  session.on("change", drawReminder);
}

/**
 * When the visit is over, parks a place that is still of use, and leaves any other race.
 * @param {AbortSignal} signal
 * @param {{isSpectator: boolean}} role One who joined may have a place but no seat, as a latecomer to a night has.
 */
export function parkAfterVisit(signal, { isSpectator }) {
  // Too late to leave: that would follow the next screen's request, and undo it.
  if (signal.aborted) park();
  signal.addEventListener("abort", () => {
    session.standing = null;
    const hasPlace = !isSpectator || state.seat || state.isHost;
    if (hasPlace && state.race && state.race.state !== "finished") park();
    else session.leave();
  });
}

/** The unfinished race in which a place is being kept. */
export function parkedRace() {
  return parkedRoom && state.race?.state !== "finished" ? state.race : null;
}

function park() {
  parkedRoom = state.race ? roomOf(state.race) : "";
  drawReminder();
}

export function unpark() {
  parkedRoom = "";
  drawReminder();
}

function reminder() {
  const race = parkedRoom ? state.race : null;
  const going = race && state.isRacing ? race.race : state.raceToResume;
  if (going) return h("p", {}, "Your race is still going. ", h("a", { href: `/r/${going}` }, "Return to it"));
  if (!race) return null;
  const news = { lobby: "You are still in a lobby.", finished: "Your race is over." }[race.state];
  const wayBack = h("a", { href: `/r/${race.race}` }, race.state === "finished" ? "See the result" : "Return to it");
  const leave = button("leave", () => session.leave(), { class: "link" });
  return h("p", {}, news ?? "You are still in a race.", " ", wayBack, " or ", leave);
}

function drawReminder() {
  render(/** @type {HTMLElement} */ (document.getElementById("reminder")), reminder());
}
