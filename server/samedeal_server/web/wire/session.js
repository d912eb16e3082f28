// One lasting conversation with the server, over as many connections as it takes.

import { Credentials } from "./credentials.js";
import { Link } from "./link.js";
import { Questions } from "./questions.js";
import { State } from "./state.js";

const MOVE_PATIENCE_MS = 5000;
const REQUEST_PATIENCE_MS = 40_000; // A daily may wait 30 s for its deal.
const PROBE_MS = 20_000;
const RETRY_MS = 500;
const PASSING_ERRORS = ["too-fast", "too-many", "unavailable"];

/**
 * @typedef {"connecting" | "connected" | "reconnecting" | "locked" | "closed"} Status `locked` wants the server's key.
 * @typedef {{change: null, resumed: null, forgotten: null, illegal: {move: string, why: string}}} OwnEvents
 *   `resumed` comes when a new connection is back in place, and the state has caught up with what it missed.
 * @typedef {Wire.Messages & OwnEvents} Events
 */

class Session {
  state = new State();
  /** @type {Status} */
  status = "connecting";
  /** Why the status is `locked` or `closed`. */
  failure = "";
  /** @type {Wire.Request | null} What puts a new connection back in place, where joining the race would not. */
  standing = null;

  #events = new EventTarget();
  #questions = new Questions();
  #credentials = new Credentials();
  /** @type {Partial<Wire.Messages>} */
  #latest = {};
  #greetingRef = 0;
  #resumeRef = 0;
  /** @type {Wire.Race | null} */
  #raceBeforeResume = null;
  #link = new Link({
    opened: () => this.#greet(),
    received: (message) => this.#receive(message),
    broke: () => this.#noteBreak(),
  });

  constructor() {
    // Someone who only watches sends nothing, and so would never notice a dead connection.
    setInterval(() => this.tell({ type: "games" }), PROBE_MS);
  }

  open() {
    this.#setStatus("connecting");
    this.#link.open();
  }

  /**
   * @template {keyof Events} Type
   * @param {Type} type
   * @param {(event: Events[Type]) => void} listener
   * @param {AbortSignal} [signal]
   */
  on(type, listener, signal) {
    this.#events.addEventListener(type, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /**
   * @param {() => unknown} condition
   * @param {AbortSignal} [signal] Ends the wait too.
   */
  async until(condition, signal) {
    while (!condition() && !signal?.aborted) {
      await new Promise((resolve) => {
        this.#events.addEventListener("change", resolve, { once: true });
        signal?.addEventListener("abort", resolve);
      });
    }
  }

  /**
   * Waits for a connection, then for the request to be carried out. Rejects with a `Refusal`.
   * @param {Wire.Request} request
   */
  ask(request) {
    const answer = this.#questions.add(request, this.state.nextRef());
    this.#sendQuestions();
    return answer;
  }

  /** @param {Wire.Request} request One that is worth sending now or never. */
  tell(request) {
    this.#send([request]);
  }

  /**
   * For a request whose answer has the same type.
   * @template {keyof Wire.Messages} Type
   * @param {Type} type
   * @param {object} [keys]
   */
  async lookUp(type, keys) {
    await this.ask({ type, ...keys });
    return /** @type {Wire.Messages[Type]} */ (this.#latest[type]);
  }

  /**
   * Becomes a player, or renames the one that this browser already is.
   * @param {string} name
   */
  async introduce(name) {
    await this.until(() => this.status === "connected");
    await this.ask(this.#credentials.hello(name));
  }

  /** @param {string} claim A one-time or recovery code. */
  async becomeClaimed(claim) {
    await this.ask({ ...this.#credentials.hello("Player"), token: undefined, claim });
  }

  /** @param {string} move */
  move(move) {
    this.#send(this.state.moves.add(move));
    this.#emit("change", null);
  }

  async stop() {
    const { moves } = this.state;
    await this.until(() => this.state.moves !== moves || moves.unanswered.length === 0);
    if (this.state.moves === moves && this.state.isRacing) await this.ask({ type: "stop" });
  }

  leave() {
    this.standing = null;
    this.state.finish = null;
    this.#questions.withdraw(["watch", "match"]);
    this.tell({ type: "leave" });
    this.#noteLeft();
  }

  /** A visitor with no name yet can look around, except on a closed server, which takes its key only in `hello`. */
  #greet() {
    this.#greetingRef = this.state.nextRef();
    const request = this.#credentials.greeting(this.state.race !== null) ?? { type: "games" };
    this.#link.send({ ...request, ref: this.#greetingRef }, MOVE_PATIENCE_MS * 3);
  }

  /** @param {Wire.Messages["error"]} error */
  #handleRefusedGreeting(error) {
    if (error.code === "bad-token") {
      this.#credentials.forgetToken();
      this.#emit("forgotten", null);
      this.#greet();
    } else if (PASSING_ERRORS.includes(error.code)) {
      setTimeout(() => this.status !== "connected" && this.#greet(), RETRY_MS * 4);
    } else {
      this.#close(error.code === "bad-key" || error.code === "bad-message" ? "locked" : "closed", error.message);
    }
  }

  #resume() {
    const { race } = this.state;
    const place = this.standing ?? (race && { type: "join", race: race.race, resume: true });
    this.status = "connected";
    this.#resumeRef = this.state.nextRef();
    this.#raceBeforeResume = race;
    if (this.state.games.length === 0) this.tell({ type: "games" });
    if (place) this.tell({ ...place, ref: this.#resumeRef });
    this.#sendQuestions();
    if (!place) this.#emit("resumed", null);
  }

  /** @param {string} [refusal] */
  #finishResume(refusal) {
    if (refusal) this.standing = null;
    // One who follows the best race is told nothing about a race that ended in the break.
    if (refusal || (this.state.race && this.state.race === this.#raceBeforeResume)) this.#noteLeft(refusal);
    this.#emit("resumed", null);
  }

  /** @param {string} [message] */
  #noteLeft(message) {
    this.#receive({ type: "left", race: this.state.race?.race ?? "", message });
  }

  /** @param {Wire.Message} message */
  #receive(message) {
    const move = message.type === "error" ? this.state.moves.subjectOf(message) : undefined;
    Object.assign(this.#latest, { [message.type]: message });
    this.#send(this.state.receive(message));
    if (message.type === "welcome") {
      this.#credentials.welcomed(message);
    } else if (message.type === "done") {
      if (message.ref === this.#greetingRef) this.#resume();
      else if (message.ref === this.#resumeRef) this.#finishResume();
      this.#questions.settle(message.ref);
    } else if (message.type === "error") {
      this.#handleError(message);
      if (move && message.code === "illegal-move") this.#emit("illegal", { move, why: message.message });
    }
    this.#emit(message.type, message);
    this.#emit("change", null);
  }

  /** @param {Wire.Messages["error"]} error */
  #handleError(error) {
    if (error.ref === this.#greetingRef) {
      this.#handleRefusedGreeting(error);
    } else if (error.ref === this.#resumeRef && PASSING_ERRORS.includes(error.code)) {
      setTimeout(() => this.status === "connected" && this.#resume(), RETRY_MS);
    } else if (error.ref === this.#resumeRef) {
      this.#finishResume(error.message);
    } else if (error.code === "banned" && !error.ref) {
      this.#close("closed", error.message);
    } else if (error.code === "too-fast" && error.n) {
      setTimeout(() => this.#resendMoves(), RETRY_MS);
    }
    if (error.ref) this.#questions.settle(error.ref, error);
  }

  #resendMoves() {
    if (this.status === "connected" && this.state.race?.state === "running") this.#send(this.state.moves.release());
  }

  #noteBreak() {
    this.#credentials.noteBreak();
    this.#questions.noteBreak();
    this.state.moves.hold();
    this.#setStatus("reconnecting");
  }

  #sendQuestions() {
    if (this.status === "connected") this.#send(this.#questions.takeUnsent());
  }

  /** @param {Wire.Request[]} requests */
  #send(requests) {
    if (this.status !== "connected") return;
    for (const request of requests) {
      const patienceMs = request.type === "move" ? MOVE_PATIENCE_MS : REQUEST_PATIENCE_MS;
      // A `ref` makes sure of an answer.
      this.#link.send({ ref: this.state.nextRef(), ...request }, patienceMs);
    }
  }

  /**
   * @param {Status} status
   * @param {string} why
   */
  #close(status, why) {
    this.#link.close();
    this.failure = why;
    this.#setStatus(status);
  }

  /** @param {Status} status */
  #setStatus(status) {
    this.status = status;
    this.#emit("change", null);
  }

  /**
   * @param {keyof Events} type
   * @param {unknown} detail
   */
  #emit(type, detail) {
    this.#events.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

export const session = new Session();
export const { state } = session;
