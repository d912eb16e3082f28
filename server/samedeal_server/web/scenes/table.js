// One's own run: the board, the rivals and the tools.

import { BoardView } from "../cards/board.js";
import {
  COLLECT,
  cardWords,
  moveWords,
  parseMove,
  pileKind,
  pileWords,
  STOCK,
  UNDO,
  withSuitSigns,
} from "../cards/notation.js";
import { Hand } from "../play/hand.js";
import { listenToKeys } from "../play/keys.js";
import { drawMarks } from "../play/marks.js";
import { listenToPointer } from "../play/pointer.js";
import { countdown, raceHeader } from "../race/clock.js";
import { openHelp } from "../race/help.js";
import { endRoundButton } from "../race/hosting.js";
import { liveStandings } from "../race/standings.js";
import { actions, button, icon } from "../ui/controls.js";
import { confirmFirst } from "../ui/dialogs.js";
import { h, render } from "../ui/dom.js";
import { isMe } from "../ui/names.js";
import { speak, toast, toastRefusal } from "../ui/notices.js";
import { wantsAnimation } from "../ui/preferences.js";
import { sounds } from "../ui/sound.js";
import { capitalised, counted, sentence } from "../ui/wording.js";
import { recall, remember } from "../wire/memory.js";
import { session, state } from "../wire/session.js";

const RIVALS_SHOWN = 9;

/**
 * @param {AbortSignal} signal
 * @param {() => void} watchTheRest
 * @returns {import("./stage.js").Scene}
 */
export function tableScene(signal, watchTheRest) {
  const view = new BoardView({ label: "Your cards", signal, playable: true });
  const hand = new Hand(draw);
  const starter = countdown(signal);
  const [rivals, tools, advice] = ["rivals", "tools", "advice"].map((name) => h("div", { class: name }));
  /** @type {Wire.Messages["hint"] | null} */
  let hint = null;
  let isDeadEnd = false;

  function draw() {
    const { race, board } = state;
    if (!race || signal.aborted) return;
    starter.draw();
    if (board) {
      const { piles } = hand;
      soundChange(view.piles, piles);
      view.show(piles);
      drawMarks(view, hand, hint?.move && hint.n === board.n && !hand.isAhead ? parseMove(hint.move) : null);
    }
    view.element.ariaBusy = String(hand.isAhead);
    render(rivals, liveStandings(race, RIVALS_SHOWN), state.watching > 0 && h("p", {}, `${state.watching} watching`));
    render(tools, toolButtons(race));
    render(advice, board?.ended ? runOver(race, board, watchTheRest) : isDeadEnd && deadEnd());
  }

  /** @param {Wire.Race} race */
  function toolButtons(race) {
    const canUndo = hand.canPlay && (hand.isAhead || Boolean(state.board?.can_undo));
    const isLoud = recall("sound");
    const toggleSound = () => {
      remember("sound", !isLoud);
      draw();
    };
    return [
      tool("undo", "Undo", () => hand.play(UNDO), canUndo),
      tool("collect", "Collect", () => hand.play(COLLECT), hand.canPlay),
      race.hints && tool("hint", "Hint", askForHint, hand.canPlay),
      tool(isLoud ? "sound" : "muted", isLoud ? "Mute" : "Unmute", toggleSound, true),
      tool("help", "Help", help, true),
      tool("stop", "Stop", confirmStop, hand.canPlay),
    ];
  }

  function help() {
    openHelp(state.race?.game ?? "", view.piles, () => view.refit());
  }

  async function askForHint() {
    try {
      hint = await session.lookUp("hint");
      if (hint.n !== state.board?.n) return;
      toast(hint.move ? `${capitalised(moveWords(state.board.piles, hint.move))}.` : "No move looks useful.");
      draw();
    } catch (error) {
      toastRefusal(error);
    }
  }

  /** @param {{move: string, why: string}} refusal */
  function putBack({ move, why }) {
    toast(sentence(withSuitSigns(why)));
    sounds.refuse();
    const { source, cards } = parseMove(move);
    if (!(source in view.piles) || !wantsAnimation()) return;
    for (const card of view.topElements(source, cards))
      card.animate({ marginLeft: [0, "-4px", "4px", "-2px", 0] }, 220);
  }

  function noteDeadEnd() {
    isDeadEnd = true;
  }

  listenToPointer(view, hand, signal);
  listenToKeys(hand, { hint: askForHint, help }, signal);
  session.on("illegal", putBack, signal);
  session.on("dead_end", noteDeadEnd, signal);
  session.on("moved", (moved) => isMe(moved) && speakMove(moved), signal);
  const field = h("div", { class: "playfield" }, view.element, starter.element, advice);
  return { element: h("div", { class: "race" }, raceHeader(signal), rivals, field, tools), update: draw };
}

/**
 * @param {Parameters<typeof icon>[0]} picture
 * @param {string} label
 * @param {() => unknown} action
 * @param {boolean} isEnabled
 */
function tool(picture, label, action, isEnabled) {
  const attributes = { class: "tool", title: label, "aria-label": label, disabled: !isEnabled };
  return button([icon(picture), h("span", {}, label)], action, attributes);
}

const stop = () => session.stop().catch(toastRefusal);

function confirmStop() {
  const score = counted(state.board?.score ?? 0, "card");
  confirmFirst("Stop your run?", `Your score of ${score} stands. You cannot come back to it.`, "Stop my run", stop);
}

function deadEnd() {
  return h(
    "div",
    { class: "panel", role: "alert" },
    h("h2", {}, "No way forward"),
    h("p", {}, "No move that is left can score a card or turn one up."),
    actions(button("Stop my run", stop, { class: "button primary" })),
  );
}

/**
 * @param {Wire.Race} race
 * @param {Wire.Moved} board
 * @param {() => void} watchTheRest
 */
function runOver(race, board, watchTheRest) {
  const title = { target: "You finished!", stuck: "No moves left" }[board.ended ?? ""] ?? "Your run is over";
  return h(
    "div",
    { class: "panel", role: "alert" },
    h("h2", {}, title),
    h("p", {}, `You scored ${counted(board.score, "card")}. The result comes when the others are done.`),
    actions(
      race.spectators !== "none" && button("Watch the rest", watchTheRest, { class: "button primary" }),
      state.isHost && endRoundButton(),
    ),
  );
}

/**
 * By the sizes of the piles, so that a card which turns over when the answer comes makes no second sound.
 * @param {Wire.Piles} before
 * @param {Wire.Piles} after
 */
function soundChange(before, after) {
  const grown = Object.keys(before).filter((pile) => after[pile].length > before[pile].length);
  const scored = grown.find((pile) => pileKind(pile) === "foundation");
  if (scored) sounds.score(after[scored].length);
  else if (grown.length > 0) sounds.move();
}

/** @param {Wire.Moved} moved */
function speakMove({ piles, score }) {
  const tops = Object.entries(piles)
    .filter(([pile]) => pileKind(pile) !== "foundation" && pile !== STOCK)
    .map(([pile, cards]) => `${pileWords(pile)}: ${cards.slice(-1).map(cardWords).join() || "empty"}`);
  speak(`${tops.join(". ")}. Score ${score}.`);
}
