// The screen of a race, from its lobby to its result and on to the next round, for a racer or a spectator.

import { markFinishes } from "../race/celebration.js";
import { unpark } from "../race/parking.js";
import { button, message } from "../ui/controls.js";
import { closeDialogs } from "../ui/dialogs.js";
import { correctAddress, setTitle, showCurrent } from "../ui/router.js";
import { sentence } from "../ui/wording.js";
import { session, state } from "../wire/session.js";
import { galleryScene } from "./gallery.js";
import { intervalScene } from "./interval.js";
import { lobbyScene } from "./lobby.js";
import { resultScene } from "./result.js";
import { tableScene } from "./table.js";

/** @typedef {{element: HTMLElement, update?: (race: Wire.Race) => void}} Scene */

/**
 * @param {import("../ui/router.js").Visit} visit
 * @param {Wire.Request | null} watch The request that a spectator came in by.
 */
export function runStage({ root, signal }, watch) {
  if (signal.aborted) return;
  /** @type {{name: string, scene: Scene, ending: AbortController} | null} */
  let current = null;
  let watchedAfterRun = "";
  const isFollowing = () => watch !== null && !watch.race;

  /** @param {Wire.Race} race */
  function sceneFor(race) {
    if (race.state === "lobby") return lobbyScene;
    if (race.state === "finished") return resultScene;
    return state.seat && !watch && watchedAfterRun !== race.race ? ownTable : watchedBoards;
  }

  /** @param {AbortSignal} sceneSignal */
  function ownTable(sceneSignal) {
    return tableScene(sceneSignal, () => {
      watchedAfterRun = state.race?.race ?? "";
      update();
    });
  }

  /** @param {AbortSignal} sceneSignal */
  function watchedBoards(sceneSignal) {
    return galleryScene(sceneSignal, (players) => {
      const request = { type: "watch", race: state.race?.race, ...session.standing, players };
      if (state.race?.spectators !== "none" || watch?.secret) session.tell(request);
    });
  }

  function update() {
    const { race } = state;
    if (!race && isFollowing()) show(intervalScene, null);
    if (!race || (race.state === "finished" && state.finish?.race.race !== race.race)) return;
    if (state.seat && (race.state === "lobby" || state.isRacing)) watch = null;
    session.standing = watch?.race ? { ...watch, race: race.race } : watch;
    // A code is short enough to read aloud, but it moves on to the next round; an id stays with its result.
    if (!watch) correctAddress(`/r/${race.state === "finished" ? race.race : (race.code ?? race.race)}`);
    show(sceneFor(race), race).update?.(race);
  }

  /**
   * @param {(signal: AbortSignal) => Scene} make
   * @param {Wire.Race | null} race
   */
  function show(make, race) {
    const name = `${race?.race} ${make.name}`;
    if (current?.name !== name) {
      current?.ending.abort();
      const ending = new AbortController();
      current = { name, ending, scene: make(ending.signal) };
      closeDialogs();
      root.replaceChildren(current.scene.element);
      scrollTo(0, 0);
      setTitle(race ? state.titleOf(race.game) : "Watch");
    }
    return current.scene;
  }

  /** @param {HTMLElement} element */
  function showInstead(element) {
    current?.ending.abort();
    current = null;
    root.replaceChildren(element);
  }

  /** @param {Wire.Messages["error"]} error */
  function noteError({ code, message: why }) {
    if (code !== "replaced") return;
    showInstead(
      message("Playing elsewhere", sentence(why), button("Play here", showCurrent, { class: "button primary" })),
    );
  }

  /** @param {Wire.Messages["left"]} left */
  function noteLeft({ message: why = "the race has closed" }) {
    if (!isFollowing()) showInstead(message("You are out of this race", sentence(why)));
  }

  markFinishes(signal);
  session.on("error", noteError, signal);
  session.on("left", noteLeft, signal);
  session.on("change", update, signal);
  signal.addEventListener("abort", () => current?.ending.abort());
  session.standing = watch;
  unpark();
  update();
}
