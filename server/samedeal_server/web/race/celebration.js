// A win: cards fly up across the screen. They take no clicks, so nothing waits for them.

import { face } from "../cards/faces.js";
import { RANKS, SUITS } from "../cards/notation.js";
import { h } from "../ui/dom.js";
import { wantsAnimation } from "../ui/preferences.js";
import { sounds } from "../ui/sound.js";

const CARDS = 39;
const FLIGHT_MS = 1900;
const STAGGER_MS = 35;

export async function celebrate() {
  sounds.win();
  if (!wantsAnimation()) return;
  const sky = document.body.appendChild(h("div", { class: "celebration", "aria-hidden": "true" }));
  const flights = Array.from({ length: CARDS }, (_, index) => {
    const card = sky.appendChild(h("div", { class: "card" }, face(RANKS[index % 13] + SUITS[index % 4])));
    const side = index % 2 ? 1 : -1;
    const timing = { duration: FLIGHT_MS, delay: index * STAGGER_MS };
    const across = [`${side * 50}vw`, `${side * (40 - Math.random() * 90)}vw`];
    card.animate({ translate: across }, timing);
    const spin = side * (90 + Math.random() * 270);
    const arc = [
      { transform: "translateY(0) rotate(0)", easing: "cubic-bezier(.3,.65,.6,1)" },
      {
        transform: `translateY(-${55 + Math.random() * 45}vh) rotate(${spin}deg)`,
        easing: "cubic-bezier(.4,0,.7,.35)",
      },
      { transform: `translateY(5vh) rotate(${2 * spin}deg)` },
    ];
    return card.animate(arc, timing).finished;
  });
  await Promise.allSettled(flights);
  sky.remove();
}
