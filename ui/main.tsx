import { render } from "preact";
import { workspace } from "./annotation/workspace.ts";
import { review } from "./review/model.ts";
import { App } from "./shell/app.tsx";
import { installRepeatGuard } from "./shell/repeat-guard.ts";
import { session } from "./shell/session.ts";
import { signInFromUrl } from "./shell/token.ts";
import "./styles/base.css";
import "./styles/components.css";
import "./styles/shell.css";
import "./styles/queue.css";
import "./styles/term.css";
import "./styles/axiom.css";
import "./styles/check-result.css";
import "./styles/dialogs.css";
import "./styles/annotation.css";
import "./styles/note.css";
import "./styles/inspector.css";

installRepeatGuard();
await signInFromUrl();
// The status names the first screen.
await session.refreshStatus();
render(<App />, document.body);
session.pollStatus((status) => {
  review.syncWithStatus(status);
  workspace.syncWithServer();
});
