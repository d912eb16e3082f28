// A player who goes to another page keeps their seat: a slip of the Back button must not cost a daily, or a room.

import { button } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { navigate } from "../ui/router.js";
import { session, state } from "../wire/session.js";

let parkedRoom = "";

/** @param {Wire.Race} race */
const roomOf = (race) => race.code ?? race.race;

const hasLobbyPlace = () => state.race?.state === "lobby" && (state.seat !== undefined || state.isHost);

export function startParking() {
  session.on("race", (race) => {
    const isOnTheWayBack = location.pathname.startsWith("/r/");
    if (roomOf(race) !== parkedRoom) parkedRoom = "";
    else if (race.state === "countdown" && state.seat && !isOnTheWayBack) navigate(`/r/${race.race}`);
  });
  session.on("change", drawReminder);
}

/**
 * When the visit is over, parks a seat that is still of use, and leaves any other race.
 * @param {AbortSignal} signal
 */
export function parkAfterVisit(signal) {
  if (signal.aborted) park();
  signal.addEventListener("abort", () => {
    session.standing = null;
    if (!park()) session.leave();
  });
}

function park() {
  parkedRoom = state.race && (state.isRacing || hasLobbyPlace()) ? roomOf(state.race) : "";
  drawReminder();
  return parkedRoom !== "";
}

export function unpark() {
  parkedRoom = "";
  drawReminder();
}

function reminder() {
  const parked = parkedRoom && state.race?.race;
  const wayBack = (/** @type {string} */ race) => h("a", { href: `/r/${race}` }, "Return to it");
  if (parked && hasLobbyPlace()) {
    const leave = button("leave", () => session.leave(), { class: "link" });
    return h("p", {}, "You are still in a lobby. ", wayBack(parked), " or ", leave);
  }
  const going = (state.isRacing && parked) || state.raceToResume;
  return going && h("p", {}, "Your race is still going. ", wayBack(going));
}

function drawReminder() {
  render(/** @type {HTMLElement} */ (document.getElementById("reminder")), reminder());
}
