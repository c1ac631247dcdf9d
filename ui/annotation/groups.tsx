import type { VNode } from "preact";
import { hueByGroup } from "../../src/io/html.ts";
import type { UmlsGroup } from "../../src/terminology/groups.ts";

import { digitKeys } from "../shell/keys.ts";
import type { NoteEditor } from "./editor.ts";
import { workspace } from "./workspace.ts";

/** In the order of their keyboard shortcuts, which is the same in every note. */
const umlsNames: Record<UmlsGroup, string> = {
  DISO: "Disorders",
  ANAT: "Anatomy",
  CHEM: "Chemicals and drugs",
  PROC: "Procedures",
  LIVB: "Living beings",
  PHYS: "Physiology",
  DEVI: "Devices",
  PHEN: "Phenomena",
  OBJC: "Objects",
  GEOG: "Places",
};

export const umlsGroups: readonly string[] = Object.keys(umlsNames);

/** Returns the UMLS groups, followed by the project's other groups. */
function listGroups(currentGroup: string | undefined): string[] {
  return [...new Set([umlsGroups, workspace.project?.groups ?? [], currentGroup ?? []].flat())];
}

export function getGroupName(group: string): string {
  return Object.hasOwn(umlsNames, group) ? umlsNames[group as UmlsGroup] : group;
}

/** Colour is supplementary: the group's code is always displayed next to it. */
export function getGroupStyle(group: string): Record<string, number> {
  const hue = Object.hasOwn(hueByGroup, group)
    ? hueByGroup[group as UmlsGroup]
    : [...group].reduce((sum, character) => sum + 47 * character.charCodeAt(0), 0);
  return { "--hue": hue % 360 };
}

export function GroupCode({ group }: { group: string }): VNode {
  return (
    <span class="group-code" style={getGroupStyle(group)}>
      {group}
    </span>
  );
}

/** Buttons, not a menu: typing in a menu would change the group at each letter. */
export function GroupButtons({ editor, currentGroup }: { editor: NoteEditor; currentGroup?: string }): VNode {
  return (
    <fieldset class="groups" aria-label="Group">
      {listGroups(currentGroup).map((group, index) => (
        <button
          key={group}
          type="button"
          style={getGroupStyle(group)}
          title={getGroupName(group)}
          aria-pressed={currentGroup === undefined ? undefined : group === currentGroup}
          aria-keyshortcuts={digitKeys[index]}
          onClick={() => editor.assignGroup(group)}
        >
          {group}
          {digitKeys[index] && <span aria-hidden="true">{digitKeys[index]}</span>}
        </button>
      ))}
    </fieldset>
  );
}
