import { startWitnessing } from "./fair/witness.js";
import { startParking } from "./race/parking.js";
import { dailyScreen } from "./screens/daily.js";
import { homeScreen } from "./screens/home.js";
import { hostScreen } from "./screens/host.js";
import { leaderboardScreen } from "./screens/leaderboard.js";
import { matchScreen } from "./screens/match.js";
import { playerScreen } from "./screens/player.js";
import { ghostScreen, raceScreen } from "./screens/race.js";
import { replayScreen } from "./screens/replay.js";
import { rulesScreen } from "./screens/rules.js";
import { overlayScreen, watchScreen } from "./screens/watch.js";
import { youScreen } from "./screens/you.js";
import { applyPreferences } from "./ui/preferences.js";
import { startRouter } from "./ui/router.js";
import { startShell } from "./ui/shell.js";
import { session } from "./wire/session.js";

applyPreferences();
startWitnessing();
startShell();
startParking();
// `net/pages.py` serves the page at the same addresses.
startRouter({
  "": homeScreen,
  daily: dailyScreen,
  ghost: ghostScreen,
  host: hostScreen,
  leaderboard: leaderboardScreen,
  match: matchScreen,
  overlay: overlayScreen,
  player: playerScreen,
  r: raceScreen,
  replay: replayScreen,
  rules: rulesScreen,
  watch: watchScreen,
  you: youScreen,
});
session.open();
