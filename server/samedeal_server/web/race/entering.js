// Starting a race from a button, and going to it.

import { becomePlayer } from "../ui/identity.js";
import { toastRefusal } from "../ui/notices.js";
import { navigate } from "../ui/router.js";
import { session, state } from "../wire/session.js";

let isEntering = false;

/**
 * A second click while the first is on its way does nothing.
 * @param {Wire.Request[]} requests The first one enters a race.
 * @param {{replace?: boolean}} [history]
 */
export async function enterRace(requests, history) {
  if (isEntering) return;
  isEntering = true;
  try {
    if (!(await becomePlayer("Play"))) return;
    for (const request of requests) await session.ask(request);
    if (state.race) navigate(`/r/${state.race.race}`, history);
  } catch (error) {
    toastRefusal(error);
  } finally {
    isEntering = false;
  }
}

/**
 * @param {string} game
 * @param {Wire.Format} format
 * @param {number} level
 */
export function botRace(game, format, level) {
  return [{ type: "create", game, ...format, find_deal: true }, { type: "add_bot", level }, { type: "ready" }];
}
