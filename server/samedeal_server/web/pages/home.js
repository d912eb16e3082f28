// The home page: /.

import { session, state } from "../api/session.js";
import { recall, remember } from "../api/storage.js";
import { face } from "../board/faces.js";
import { lessonOffer } from "../practice/offer.js";
import { botRace, enterRace } from "../race/entering.js";
import { publicRaces } from "../race/listings.js";
import { matchAddress, usualMatchGames } from "../race/searching.js";
import { peoplePanel } from "../social/people.js";
import { startingSoon } from "../tournaments/listings.js";
import { codeIn } from "../ui/addresses.js";
import { actions, button, form, linkButton, listing, panel, quiet, segments, textField } from "../ui/controls.js";
import { h, render } from "../ui/dom.js";
import { chosenFormat, chosenGame, dailyLength, formatField, formatsOf, gameField, goalText } from "../ui/games.js";
import { keepFresh } from "../ui/refreshing.js";
import { navigate } from "../ui/router.js";
import { BOT_LEVELS, counted, dotted, ordinal } from "../ui/wording.js";

const SETTLE_MS = 1500;
const LEADING_GAMES = 2;
const DAILIES_REFRESH_MS = 60_000;

/** @param {import("../ui/router.js").Visit} visit */
export function homePage({ root, signal }) {
  const hero = h(
    "header",
    { class: "hero" },
    h(
      "div",
      {},
      h("h1", {}, "Solitaire, head to head."),
      h("p", {}, "Everyone gets the same deal at the same moment. Send a link, and see who plays it best."),
    ),
    h(
      "div",
      { class: "fan", "aria-hidden": "true" },
      ...["TC", "JD", "QS", "KH", "AS"].map((card) => h("div", { class: "card" }, face(card))),
    ),
  );
  const dailies = dailyPanel(signal);
  const columns = h(
    "div",
    { class: "columns" },
    h("div", { class: "stack" }, playPanel(dailies.refresh), dailies.element),
    h("div", { class: "stack" }, friendsPanel(), startingSoon(signal), peoplePanel(signal), learningPanel()),
  );
  root.replaceChildren(h("div", { class: "page" }, hero, columns, panel("Public races", publicRaces(signal))));
}

/** @param {() => void} gameChanged */
function playPanel(gameChanged) {
  const element = h("section", { class: "panel play-now" });

  /** @type {typeof remember} */
  function choose(name, value) {
    remember(name, value);
    draw();
    if (name === "game") gameChanged();
  }

  function draw() {
    const game = chosenGame();
    const [format, level, sought] = [chosenFormat(game), recall("botLevel"), usualMatchGames(game)];
    render(
      element,
      h("h2", {}, "Play now"),
      gameField(game, (value) => choose("game", value)),
      lessonOffer(game),
      formatField(game, format, (value) => choose("format", value)),
      segments("Bot", BOT_LEVELS, level, (value) => choose("botLevel", value)),
      quiet(goalText({ game, ...formatsOf(game)[format] }), " ", h("a", { href: `/rules/${game}` }, "How to play")),
      actions(
        button("Race a bot", () => enterRace(botRace(game, format, level)), { class: "button primary" }),
        linkButton("Quick match", matchAddress(sought)),
        button("Practise", () => navigate(`/practice/${game}`)),
      ),
      sought.length > 1 && quiet(`A quick match looks in ${counted(sought.length, "game")}, as you last chose.`),
    );
  }

  draw();
  return element;
}

function learningPanel() {
  const rows = [
    listing("Daily puzzle", "One move keeps the win", "Solve", "/puzzle"),
    listing("Lesson", "The rules, and how to win", "Learn", "/learn"),
  ];
  return panel("Get better", h("ul", { class: "listings" }, rows));
}

function friendsPanel() {
  /** @param {Record<string, string>} values */
  function join({ code }) {
    navigate(`/r/${codeIn(code)}`);
  }
  const code = textField("Have a code?", {
    name: "code",
    required: true,
    maxlength: 200,
    autocapitalize: "characters",
  });
  return panel(
    "With friends",
    actions(linkButton("Host a race", "/host", "primary"), linkButton("Host a race night", "/host?night")),
    form(join, "inline", code, h("button", { class: "button" }, "Join")),
  );
}

/**
 * Lists the leading games, the chosen one, and any with a streak to keep. Asking about a daily makes the server find
 * its deal, so the rest are left for their own page.
 * @param {AbortSignal} signal
 */
function dailyPanel(signal) {
  const list = h("ul", { class: "listings" });
  /** @type {Map<string, Wire.Day>} */
  const days = new Map();
  /** @type {string[]} */
  let withStreak = [];
  let settling = 0;
  const listed = () =>
    state.games.filter(
      ({ game }, index) => index < LEADING_GAMES || game === chosenGame() || withStreak.includes(game),
    );

  function draw() {
    const rows = listed().map(({ game, title }) => {
      const day = days.get(game);
      const status = day?.you
        ? `${ordinal(day.you.place)} with ${counted(day.you.score, "card")}`
        : `One attempt, ${dailyLength(game)}`;
      const streak = day?.streak ? `${day.streak}-day streak` : "";
      const label = day?.attempt === "finished" ? "Result" : day?.attempt ? "Resume" : "Play";
      return listing(title, dotted(status, streak), label, `/daily/${game}`);
    });
    render(list, rows);
  }

  async function fetchDays() {
    if (!state.me) return;
    const { careers } = await session.lookUp("profile", { limit: 1 });
    withStreak = careers.flatMap(({ game, streak }) => (streak > 0 ? [game] : []));
    for (const { game } of listed()) {
      if (signal.aborted) return;
      days.set(game, await session.lookUp("day", { game }));
    }
    draw();
  }

  const fetchNow = keepFresh(DAILIES_REFRESH_MS, fetchDays, signal);

  // A game that is only passed on the way to another is not asked about.
  function refresh() {
    draw();
    clearTimeout(settling);
    settling = setTimeout(fetchNow, SETTLE_MS);
  }

  draw();
  fetchNow();
  const more = state.games.length > LEADING_GAMES && quiet(h("a", { href: "/daily" }, "Every game has a daily"));
  return { element: panel("Today's dailies", list, more), refresh };
}
