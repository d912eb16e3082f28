// One lasting conversation with the server, over as many connections as it takes.

import { Link } from "./link.js";
import { recall, remember } from "./memory.js";
import { State } from "./state.js";

const MOVE_PATIENCE_MS = 5000;
const REQUEST_PATIENCE_MS = 40_000; // A daily may wait 30 s for its deal.
const PROBE_MS = 20_000;
const RETRY_MS = 500;
const PASSING_ERRORS = ["too-fast", "too-many", "unavailable"];
// If the connection breaks before these are answered, they may have been carried out, and twice would be wrong.
const NOT_REPEATABLE = ["create", "add_bot", "ghost", "hello"];

/**
 * @typedef {"connecting" | "connected" | "reconnecting" | "locked" | "closed"} Status `locked` wants the server's key.
 * @typedef {{change: null, connected: null, forgotten: null, illegal: {move: string, why: string}}} OwnEvents
 * @typedef {Wire.Messages & OwnEvents} Events
 * @typedef {{request: Wire.Request, sent: boolean, resolve: () => void, reject: (error: Error) => void}} Question
 */

export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

class Session {
  state = new State();
  /** @type {Status} */
  status = "connecting";
  /** Why the status is `locked` or `closed`. */
  failure = "";
  /** @type {Wire.Request | null} What puts a new connection back in place, where joining the race would not. */
  standing = null;

  #events = new EventTarget();
  /** @type {Map<number, Question>} */
  #questions = new Map();
  /** @type {Partial<Wire.Messages>} */
  #latest = {};
  #token = "";
  // Tell this window's connections from another's, so that coming back unasked never takes a seat from a newer one.
  #client = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #attempt = 0;
  #greetingRef = 0;
  #resumeRef = 0;
  #link = new Link({
    opened: () => this.#greet(),
    received: (message) => this.#receive(message),
    broke: () => this.#noteBreak(),
  });

  constructor() {
    // Someone who only watches sends nothing, and so would never notice a dead connection.
    setInterval(() => this.#send([{ type: "games" }]), PROBE_MS);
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

  /** @param {() => unknown} condition */
  async until(condition) {
    while (!condition()) {
      await new Promise((resolve) => this.#events.addEventListener("change", resolve, { once: true }));
    }
  }

  /**
   * Waits for a connection, then for the request to be carried out. Rejects with a `Refusal`.
   * @param {Wire.Request} request
   * @returns {Promise<void>}
   */
  ask(request) {
    return new Promise((resolve, reject) => {
      const ref = this.state.nextRef();
      this.#questions.set(ref, { request: { ...request, ref }, sent: false, resolve, reject });
      this.#sendQuestions();
    });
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
    await this.ask(this.#hello(name));
  }

  /** @param {string} claim A one-time or recovery code. */
  async becomeClaimed(claim) {
    await this.ask({ ...this.#hello("Player"), token: undefined, claim });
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
    this.state.leaveRace();
    this.state.finish = null;
    this.#send([{ type: "leave" }]);
  }

  /** @param {string} name */
  #hello(name) {
    this.#token ||= recall("token");
    const secrets = { token: this.#token || undefined, key: recall("key") || undefined };
    return { type: "hello", name, ...secrets, client: this.#client, attempt: this.#attempt };
  }

  /** A visitor with no name yet can look around, except on a closed server, which takes its key only in `hello`. */
  #greet() {
    const name = recall("name") || this.state.me?.name;
    this.#greetingRef = this.state.nextRef();
    const request = name ? this.#hello(name) : { type: "games" };
    this.#link.send({ ...request, ref: this.#greetingRef }, MOVE_PATIENCE_MS * 3);
  }

  /** @param {Wire.Messages["error"]} error */
  #handleRefusedGreeting(error) {
    if (error.code === "bad-token") {
      this.#token = "";
      remember("token", "");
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
    if (this.state.games.length === 0) this.#send([{ type: "games" }]);
    if (place) this.#send([{ ...place, ref: this.#resumeRef }]);
    this.#sendQuestions();
    this.#emit("connected", null);
  }

  /** @param {Wire.Message} message */
  #receive(message) {
    const move = message.type === "error" ? this.state.moves.subjectOf(message) : undefined;
    Object.assign(this.#latest, { [message.type]: message });
    this.#send(this.state.receive(message));
    if (message.type === "welcome") {
      this.#token = message.token;
      remember("token", message.token);
      remember("name", message.name);
    } else if (message.type === "done") {
      if (message.ref === this.#greetingRef) this.#resume();
      this.#takeQuestion(message.ref)?.resolve();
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
      this.standing = null;
      this.#receive({ type: "left", race: this.state.race?.race ?? "", message: error.message });
    } else if (error.code === "banned" && !error.ref) {
      this.#close("closed", error.message);
    } else if (error.code === "too-fast" && error.n) {
      setTimeout(() => this.#resendMoves(), RETRY_MS);
    }
    this.#takeQuestion(error.ref ?? 0)?.reject(new Refusal(error));
  }

  #resendMoves() {
    if (this.status === "connected" && this.state.race?.state === "running") this.#send(this.state.moves.release());
  }

  #noteBreak() {
    this.#attempt++;
    this.state.moves.hold();
    for (const [ref, question] of this.#questions) {
      if (question.sent && NOT_REPEATABLE.includes(question.request.type)) {
        const message = "the connection broke before the server answered; try again";
        this.#takeQuestion(ref)?.reject(new Refusal({ code: "unavailable", message }));
      }
      question.sent = false;
    }
    this.#setStatus("reconnecting");
  }

  /** @param {number} ref */
  #takeQuestion(ref) {
    const question = this.#questions.get(ref);
    this.#questions.delete(ref);
    return question;
  }

  #sendQuestions() {
    if (this.status !== "connected") return;
    for (const question of this.#questions.values()) {
      if (!question.sent) this.#send([question.request]);
      question.sent = true;
    }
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
