import type { ComponentChildren, VNode } from "preact";
import type { Concept, FlagName, NoteEntity } from "../../src/annotation/note.ts";
import type { ConceptLink } from "../../src/tagger/entity.ts";
import { capitalize } from "../../src/tagger/formats/writer.ts";
import { Button, KeyHint } from "../shell/components.tsx";
import { dialogs } from "./dialogs.ts";
import type { NoteEditor } from "./editor.ts";
import { getFactForm } from "./fact-forms.ts";
import { GroupButtons, getGroupName } from "./groups.tsx";
import { type FactKind, listFacts, relationNames } from "./labels.ts";
import type { Edge } from "./note-text.ts";
import { factKeys, flagKeys } from "./shortcuts.ts";

const matchDescriptions: Record<ConceptLink["match"]["kind"], string> = {
  exact: "Matches the name “%” exactly",
  case: "Matches the name “%”, but for case",
  accents: "Matches the name “%”, but for accents",
  punctuation: "Matches the name “%”, but for punctuation",
  plural: "Matches the name “%”, but for a plural",
  "word order": "Has the words of the name “%”, in another order",
  stem: "Has the stems of the name “%”",
  similar: "Is close to the name “%”",
  broader: "Is a kind of “%”",
  code: "Is the code of “%”",
  meaning: "Means much the same as the name “%”",
};

interface EntityProps {
  readonly editor: NoteEditor;
  readonly entity: NoteEntity;
}

interface CardProps {
  readonly editor: NoteEditor;
  readonly label: string;
  readonly title: string;
  readonly subtitle: string;
  readonly children: ComponentChildren;
}

export function InspectorCard({ editor, label, title, subtitle, children }: CardProps): VNode {
  return (
    <section class="card inspector" aria-label={label}>
      <div class="inspector-head">
        <div aria-live="polite" aria-atomic="true">
          <h2 lang={editor.store.view.header.lang}>{title}</h2>
          <span class="source">{subtitle}</span>
        </div>
        <Button
          icon="cross"
          label="Deselect"
          shortcut="Escape"
          variant="quiet"
          onClick={() => editor.cancelSelection()}
        />
      </div>
      {children}
    </section>
  );
}

export function EntityInspector({ editor, entity }: EntityProps): VNode {
  const { group, score, corrected, assertion } = entity;
  const origin = corrected ? "corrected" : score !== undefined && `score ${score.toFixed(2)}`;
  return (
    <InspectorCard
      editor={editor}
      label="Selected entity"
      title={entity.text}
      subtitle={[getGroupName(group), origin].filter(Boolean).join(" · ")}
    >
      <GroupButtons editor={editor} currentGroup={group} />
      <fieldset class="flags" aria-label="Flags">
        {(Object.entries(flagKeys) as [FlagName, string][]).map(([flag, key]) => (
          <button
            key={flag}
            type="button"
            aria-pressed={assertion[flag] === true}
            aria-keyshortcuts={key}
            onClick={() => editor.toggleFlag(flag)}
          >
            {capitalize(flag)}
            <KeyHint>{key}</KeyHint>
          </button>
        ))}
      </fieldset>
      <ul class="properties">
        <ConceptRows editor={editor} entity={entity} />
        <FactRows editor={editor} entity={entity} />
        <RelationRows editor={editor} entity={entity} />
        <FragmentRows editor={editor} entity={entity} />
      </ul>
      <AddButtons editor={editor} entity={entity} />
      <div class="controls">
        <EdgeStepper editor={editor} edge={0} />
        <EdgeStepper editor={editor} edge={1} />
        <span class="spacer" />
        <Button shortcut="R" onClick={() => editor.removeEntity()}>
          Remove
        </Button>
      </div>
    </InspectorCard>
  );
}

interface PropertyProps {
  readonly name: string;
  /** The row's value as text, which names its buttons. */
  readonly description: string;
  readonly onOpen?: () => void;
  readonly onRemove: () => void;
  readonly children?: ComponentChildren;
}

function PropertyRow({ name, description, onOpen, onRemove, children = description }: PropertyProps): VNode {
  return (
    <li>
      <span class="property-name">{name}</span>
      {onOpen ? (
        <button type="button" class="property-value" onClick={onOpen}>
          {children}
        </button>
      ) : (
        <span class="property-value">{children}</span>
      )}
      <Button icon="cross" label={`Remove ${name.toLowerCase()} ${description}`} variant="quiet" onClick={onRemove} />
    </li>
  );
}

function ConceptRows({ editor, entity: { concepts } }: EntityProps): VNode[] {
  return concepts.map((concept) => (
    <PropertyRow
      key={concept.id}
      name="Concept"
      description={concept.id}
      onOpen={() => dialogs.open("concept")}
      onRemove={() => editor.setConcepts(concepts.filter((other) => other !== concept))}
    >
      <b>{concept.label}</b> <span class="figure">{concept.id}</span>
      <span class="source">{formatMatchReason(concept)}</span>
    </PropertyRow>
  ));
}

function formatMatchReason({ match, score }: Concept): string {
  if (match === undefined) return "";
  const reason = matchDescriptions[match.kind].replace("%", () => match.name);
  return `${match.via === undefined ? "" : `Read as “${match.via}”. `}${reason} (${score?.toFixed(2)}).`;
}

function FactRows({ editor, entity }: EntityProps): VNode[] {
  return listFacts(entity).map(({ kind, index, label }) => {
    const form = getFactForm(kind, index);
    return (
      <PropertyRow
        key={`${kind} ${index}`}
        name={form.name}
        description={label}
        onOpen={() => dialogs.open({ kind, index })}
        onRemove={() => editor.updateEntity(form.createUpdate(entity, null))}
      />
    );
  });
}

function RelationRows({ editor, entity: { id } }: EntityProps): VNode[] {
  const { store } = editor;
  const getText = (entityId: number): string =>
    entityId === id ? "" : (store.view.entityById.get(entityId)?.text ?? "");
  return store.view.relations
    .filter(({ source, target }) => source === id || target === id)
    .map(({ id: relationId, type, source, target }) => (
      <PropertyRow
        key={relationId}
        name="Relation"
        description={`${getText(source)} ${relationNames[type]} ${getText(target) || "this"}`.trim()}
        onOpen={() => editor.selectEntity(source === id ? target : source)}
        onRemove={() => store.submitEdit({ type: "removeRelation", relationId })}
      />
    ));
}

function FragmentRows({ editor, entity: { spans } }: EntityProps): VNode[] {
  return (spans.length > 1 ? spans : []).map((span, index) => (
    <PropertyRow
      key={index}
      name="Fragment"
      description={editor.store.text.slice(span)}
      onRemove={() => editor.updateEntity({ spans: spans.toSpliced(index, 1) })}
    />
  ));
}

/** A key edits the first fact of its kind, and the Value button adds a further one. */
function AddButtons({ editor, entity }: EntityProps): VNode {
  const facts = listFacts(entity);
  return (
    <div class="add-buttons">
      <Button variant="quiet" shortcut="C" onClick={() => dialogs.open("concept")}>
        Concept
      </Button>
      {(Object.entries(factKeys) as [FactKind, string][]).map(([kind, key]) => (
        <Button key={kind} variant="quiet" shortcut={key} onClick={() => dialogs.open({ kind, index: 0 })}>
          {getFactForm(kind, 0).name}
        </Button>
      ))}
      <Button variant="quiet" shortcut="L" onClick={() => editor.startRelation()}>
        Relation
      </Button>
      <Button variant="quiet" shortcut="O" onClick={() => dialogs.open("group")}>
        Other group
      </Button>
      {facts.some(({ kind }) => kind === "measurement") && (
        <Button
          variant="quiet"
          onClick={() => dialogs.open({ kind: "measurement", index: (entity.otherMeasurements?.length ?? 0) + 1 })}
        >
          Further value
        </Button>
      )}
    </div>
  );
}

function EdgeStepper({ editor, edge }: { editor: NoteEditor; edge: Edge }): VNode {
  const [name, earlierKey, laterKey] = edge === 0 ? ["Start", "[", "]"] : ["End", ",", "."];
  return (
    <span class="stepper">
      <Button
        icon="left"
        label={`${name} a word earlier`}
        shortcut={earlierKey}
        variant="quiet"
        repeats
        onClick={() => editor.moveEdge(edge, -1, "word")}
      />
      {name}
      <Button
        icon="right"
        label={`${name} a word later`}
        shortcut={laterKey}
        variant="quiet"
        repeats
        onClick={() => editor.moveEdge(edge, 1, "word")}
      />
    </span>
  );
}
