// Notes what the server promised and dealt while a race ran, to hold against the seed that it reveals afterwards.

import { pileKind, STOCK, WASTE } from "../cards/notation.js";
import { session, state } from "../wire/session.js";
import { faceUpIn } from "./deal.js";

/** @typedef {{commitment?: string, cards: import("./deal.js").Sightings}} Testimony */

const RACES_KEPT = 3; // A race night's last round is checked while the next is in its lobby.

/** @type {Map<string, Testimony>} */
const testimonies = new Map();

/**
 * @param {string} race
 * @returns {Testimony}
 */
export function testimonyOf(race) {
  const testimony = testimonies.get(race) ?? { cards: {} };
  testimonies.set(race, testimony);
  if (testimonies.size > RACES_KEPT) testimonies.delete([...testimonies.keys()][0]);
  return testimony;
}

export function startWitnessing() {
  session.on("race", ({ race, commitment }) => {
    testimonyOf(race).commitment ??= commitment;
  });
  session.on("view", ({ race, n, piles }) => {
    if (n === 0) note(race, faceUpIn(piles));
  });
  session.on("moved", ({ player, piles }) => {
    if (!state.race || player !== state.me?.player) return;
    // Nothing enters a reserve, and a drawn card is the one that lay on top of what is left of the stock.
    const reserves = Object.entries(piles).filter(([pile]) => pileKind(pile) === "reserve");
    const drawn = STOCK in piles ? { [`${STOCK}.${piles[STOCK].length}`]: piles[WASTE].at(-1) ?? "" } : {};
    note(state.race.race, { ...faceUpIn(Object.fromEntries(reserves)), ...drawn });
  });
}

/**
 * @param {string} race
 * @param {import("./deal.js").Sightings} cards
 */
function note(race, cards) {
  const testimony = testimonyOf(race);
  testimony.cards = { ...cards, ...testimony.cards };
}
