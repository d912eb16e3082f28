// What is drawn over the cards: each pile's key and where it would send the card, the cards in hand, and their targets.

import { FOUNDATION, WASTE } from "../cards/notation.js";
import { foundationFor } from "./forecast.js";
import { pileKeys } from "./keys.js";

/**
 * @param {import("../cards/board.js").BoardView} view
 * @param {import("./hand.js").Hand} hand
 * @param {import("../cards/notation.js").Move | null} hint
 */
export function drawMarks(view, hand, hint) {
  const { piles } = view;
  const keys = pileKeys(piles);
  const moves = hand.pick ? hand.choices : hint ? [hint] : [];
  const targets = moves.map(({ source, target = WASTE }) =>
    target === FOUNDATION ? foundationFor(piles, piles[source].at(-1) ?? "", hand.anySuit) : target,
  );
  for (const [pile, slot] of view.slots) {
    slot.classList.toggle("target", targets.includes(pile));
    if (!(pile in keys)) continue;
    const target = hand.pick || hand.isAhead ? undefined : hand.movesFrom(pile).at(0)?.target;
    slot.dataset.key = target ? `${keys[pile]} ${target === FOUNDATION ? "↑" : `→ ${keys[target]}`}` : keys[pile];
    // With a column empty everything can move, so only a card that goes up or builds is lit.
    slot.dataset.prospect = target === FOUNDATION ? "up" : target && piles[target].length > 0 ? "build" : "";
    slot.setAttribute("aria-keyshortcuts", keys[pile]);
  }
  for (const element of view.element.querySelectorAll(".picked, .bared")) element.classList.remove("picked", "bared");
  const lifted = hand.pick ?? hint;
  if (!lifted) return;
  const cards = lifted.cards ?? Math.max(1, ...moves.map((move) => move.cards));
  for (const element of view.topElements(lifted.source, cards)) element.classList.add("picked");
  view
    .topElements(lifted.source, cards + 1)
    .at(0)
    ?.classList.add("bared");
}
