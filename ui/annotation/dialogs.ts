import { Model } from "../shell/model.ts";
import type { Fact } from "./labels.ts";

export type DialogName =
  "concept" | "group" | "find" | "undo" | "deleteNote" | "projects" | "train" | "export" | "help";

/** The dialog that the annotation screen displays: one of `DialogName`, or the editor of a fact. */
class DialogModel extends Model {
  current: DialogName | Pick<Fact, "kind" | "index"> | undefined;

  readonly open = (dialog: DialogModel["current"]): void => {
    this.current = dialog;
    this.notifyListeners();
  };

  readonly close = (): void => this.open(undefined);
}

export const dialogs = new DialogModel();
