import { digitKeys, type Shortcut } from "../shell/keys.ts";
import { Model } from "../shell/model.ts";
import type { EditorTarget } from "./conjunct-editor.tsx";
import { review } from "./model.ts";

type Overlay = "add" | "bulk" | "export" | "help" | EditorTarget;

/** The dialog that the review screen displays. Opening one is enqueued after the actions of earlier key presses. */
class OverlayModel extends Model {
  overlay: Overlay | undefined;
  /** Set after the E key: the next digit selects the conjunct to edit. */
  isPicking = false;
  private isOpening = false;

  readonly openOverlay = (requested: Overlay): void => {
    this.isOpening = true;
    review.enqueueAction(() => this.showOverlay(requested));
  };

  readonly closeOverlay = (): void => {
    this.overlay = undefined;
    this.notifyListeners();
  };

  /** With at most one conjunct, the editor opens without waiting for a digit. */
  startPicking(): void {
    this.isPicking = true;
    review.enqueueAction(() => {
      const count = review.entry?.decision.conjuncts.length ?? 0;
      if (count > 1 || !this.isPicking) return;
      this.isPicking = false;
      this.showOverlay(count === 1 ? { index: 0 } : { adds: "parent" });
    });
  }

  /** Keys typed ahead for a dialog must not accept or reject a term. */
  guardShortcut(shortcut: Shortcut): Shortcut {
    const run = (key: string): void => {
      if (this.isOpening || this.overlay !== undefined) return;
      const isConjunctNumber = this.isPicking && digitKeys.includes(key);
      this.isPicking = false;
      if (isConjunctNumber) this.openOverlay({ index: digitKeys.indexOf(key) });
      else shortcut.run(key);
      this.notifyListeners();
    };
    return { ...shortcut, run };
  }

  private showOverlay(requested: Overlay): void {
    const { state = "applied", conjuncts = [] } = review.entry?.decision ?? {};
    const isAvailable =
      typeof requested === "string" || (state !== "applied" && (requested.index ?? -1) < conjuncts.length);
    this.isOpening = false;
    this.overlay = isAvailable ? requested : undefined;
    this.notifyListeners();
  }
}

export const overlays = new OverlayModel();
