// What surrounds every screen: the player's name, and a banner about the connection or a wait.

import { session, state } from "../wire/session.js";
import { message } from "./controls.js";
import { h, render } from "./dom.js";
import { keyForm } from "./identity.js";
import { toast } from "./notices.js";
import { interrupt, showCurrent } from "./router.js";
import { sentence } from "./wording.js";

export function startShell() {
  const [banner, you] = ["banner", "you"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
  let notice = "";
  let status = session.status;
  let isInterrupted = false;

  function bannerContent() {
    if (status === "reconnecting") {
      const kept = state.isRacing ? " Your moves are kept, and sent when it is back." : "";
      return h("p", { class: "trouble" }, notice || `No connection to the server. Trying again…${kept}`);
    }
    return notice && h("p", {}, notice);
  }

  function noteStatus() {
    status = session.status;
    if (status === "locked" || status === "closed") {
      isInterrupted = true;
      interrupt(status === "locked" ? keyForm() : message("The server turned you away", sentence(session.failure)));
    } else if (status === "connected") {
      notice = "";
      if (isInterrupted) showCurrent();
      isInterrupted = false;
    }
  }

  session.on("notice", ({ about, message: text }) => {
    notice = about === "clear" ? "" : text;
  });
  for (const type of /** @type {const} */ (["race", "left"])) {
    session.on(type, () => {
      notice = "";
    });
  }
  session.on("forgotten", () => toast("This server no longer knows your player, so you start afresh."));
  session.on("change", () => {
    if (status !== session.status) noteStatus();
    render(banner, bannerContent());
    render(you, h("bdi", {}, state.me?.name ?? "Settings"));
  });
}
