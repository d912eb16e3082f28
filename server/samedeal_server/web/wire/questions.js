// Requests that someone is waiting on, kept until they are answered, across breaks. No I/O.

// If the connection breaks before these are answered, they may have been carried out, and twice would be wrong.
const NOT_REPEATABLE = ["create", "add_bot", "ghost", "hello"];

export class Refusal extends Error {
  /** @param {{code: string, message: string}} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

export class Questions {
  /** @type {Map<number, {request: Wire.Request, sent: boolean, resolve: () => void, reject: (why: Error) => void}>} */
  #open = new Map();

  /**
   * @param {Wire.Request} request
   * @param {number} ref
   * @returns {Promise<void>}
   */
  add(request, ref) {
    return new Promise((resolve, reject) => {
      this.#open.set(ref, { request: { ...request, ref }, sent: false, resolve, reject });
    });
  }

  takeUnsent() {
    const unsent = [...this.#open.values()].filter((question) => !question.sent);
    for (const question of unsent) question.sent = true;
    return unsent.map((question) => question.request);
  }

  /**
   * @param {number} ref
   * @param {{code: string, message: string}} [error]
   */
  settle(ref, error) {
    const question = this.#open.get(ref);
    this.#open.delete(ref);
    if (error) question?.reject(new Refusal(error));
    else question?.resolve();
  }

  /** @param {string[]} types Of requests that are no longer wanted. Whoever waits on one is let go. */
  withdraw(types) {
    for (const [ref, { request }] of this.#open) if (types.includes(request.type)) this.settle(ref);
  }

  noteBreak() {
    const error = { code: "unavailable", message: "the connection broke before the server answered; try again" };
    for (const [ref, question] of this.#open) {
      if (question.sent && NOT_REPEATABLE.includes(question.request.type)) this.settle(ref, error);
      question.sent = false;
    }
  }
}
