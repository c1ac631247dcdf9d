import type { VNode } from "preact";
import type { NoteEntity, NoteRelation } from "../../src/annotation/note.ts";
import { capitalize } from "../../src/tagger/formats/writer.ts";
import type { Span } from "../../src/text/offsets.ts";
import { Button, KeyHint } from "../shell/components.tsx";
import { digitKeys } from "../shell/keys.ts";
import { VirtualList } from "../shell/virtual-list.tsx";
import { dialogs } from "./dialogs.ts";
import type { NoteEditor } from "./editor.ts";
import { getFactForm } from "./fact-forms.ts";
import { GroupButtons, GroupCode } from "./groups.tsx";
import { EntityInspector, InspectorCard } from "./inspector.tsx";
import { listFlagLabels, relationNames } from "./labels.ts";
import { factKeys } from "./shortcuts.ts";

/** The commands for the current selection, above the list of the note's entities. */
export function EntityPanel({ editor }: { editor: NoteEditor }): VNode {
  const { mode, selectedEntity, selectedSpan, relationSource, store } = editor;
  const { entities } = store.view;
  return (
    <div class="panel">
      {selectedSpan && <SelectionCard editor={editor} span={selectedSpan} />}
      {mode === "relation" && relationSource && <RelationCard editor={editor} source={relationSource} />}
      {mode === "entity" && selectedEntity && <EntityInspector editor={editor} entity={selectedEntity} />}
      {mode === "none" && (
        <p class="prompt">
          To correct an entity, click it or press <kbd class="key">J</kbd>. To add one, select its words, or press{" "}
          <kbd class="key">G</kbd> and type them.
        </p>
      )}
      {entities.length > 0 && (
        <VirtualList
          id="entities"
          label="Entities"
          rows={entities}
          currentIndex={selectedEntity ? entities.indexOf(selectedEntity) : -1}
          renderRow={renderEntityRow}
          onSelect={({ id }) => editor.selectEntity(id)}
          onStep={(step) => editor.selectAdjacentEntity(step)}
        />
      )}
    </div>
  );
}

function renderEntityRow(entity: NoteEntity): VNode {
  const [flags, [concept]] = [listFlagLabels(entity), entity.concepts];
  return (
    <>
      <GroupCode group={entity.group} />
      <span class="row-label">{entity.text}</span>
      {flags.length > 0 && (
        <span class="badge">{flags.length > 1 ? `${flags[0]} +${flags.length - 1}` : flags[0]}</span>
      )}
      {concept && (
        <span class="figure" title={concept.label}>
          {concept.id.replace(/^[^:]*:(?!\d+$)/, "")}
        </span>
      )}
    </>
  );
}

function SelectionCard({ editor, span }: { editor: NoteEditor; span: Span }): VNode {
  const { selectedEntity, store } = editor;
  return (
    <InspectorCard
      editor={editor}
      label="Selected words"
      title={store.text.slice(span)}
      subtitle="Choose a group to add them as an entity"
    >
      <GroupButtons editor={editor} />
      <div class="add-buttons">
        <Button variant="quiet" shortcut="O" onClick={() => dialogs.open("group")}>
          Other group
        </Button>
      </div>
      {selectedEntity && (
        <>
          <p class="source">Or use them for “{selectedEntity.text}”, as its</p>
          <div class="add-buttons">
            <Button variant="quiet" shortcut="E" onClick={() => editor.applySelectedSpan("replace")}>
              Span
            </Button>
            <Button variant="quiet" shortcut="M" onClick={() => editor.applySelectedSpan("add")}>
              Further fragment
            </Button>
            {(["measurement", "dosage", "date"] as const).map((kind) => (
              <Button
                key={kind}
                variant="quiet"
                shortcut={factKeys[kind]}
                onClick={() => dialogs.open({ kind, index: 0 })}
              >
                {getFactForm(kind, 0).name}
              </Button>
            ))}
          </div>
        </>
      )}
    </InspectorCard>
  );
}

function RelationCard({ editor, source }: { editor: NoteEditor; source: NoteEntity }): VNode {
  const target = editor.selectedEntity === source ? undefined : editor.selectedEntity;
  return (
    <InspectorCard
      editor={editor}
      label="New relation"
      title={source.text}
      subtitle={target ? "Choose the relation" : "Click the related entity, or press J or K"}
    >
      <div class="relation-choices">
        {(Object.entries(relationNames) as [NoteRelation["type"], string][]).map(([type, name], index) => (
          <button
            key={type}
            type="button"
            class="button"
            disabled={target === undefined}
            aria-keyshortcuts={digitKeys[index]}
            onClick={() => editor.addRelation(type)}
          >
            <span class="row-label">
              {capitalize(name)} <b>{target?.text ?? "…"}</b>
            </span>
            <KeyHint>{digitKeys[index]}</KeyHint>
          </button>
        ))}
      </div>
    </InspectorCard>
  );
}
