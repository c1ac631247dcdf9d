import type { EntityUpdate, FlagName, Note, NoteEntity, NoteRelation } from "../../src/annotation/note.ts";
import { getSpanExtent, type Span } from "../../src/text/offsets.ts";
import { Model } from "../shell/model.ts";
import { session } from "../shell/session.ts";
import { NoteStore } from "./note-store.ts";
import { type Edge, mergeSpans, type Step } from "./note-text.ts";

/**
 * What the user's next key applies to. In "text" mode words are selected, and in "relation" mode she is choosing a
 * relation's target. Only "entity" mode lets a key change or remove the selected entity.
 */
export type EditorMode = "none" | "entity" | "text" | "relation";

/** The selection in one note, and the commands that apply to it. */
export class NoteEditor extends Model {
  readonly store: NoteStore;
  lastSearch = "";
  /** Extending the selection keeps `anchor` and moves `focus`. */
  private textSelection: { readonly anchor: Span; readonly focus: Span } | undefined;
  private selectedId: number | undefined;
  private relationSourceId: number | undefined;
  /** The start of the latest selection, from which navigation continues once nothing is selected. */
  private cursorOffset = 0;

  constructor(note: Note) {
    super();
    this.store = new NoteStore(note);
    this.store.listeners.add(() => this.notifyListeners());
  }

  get selectedEntity(): NoteEntity | undefined {
    return this.getEntity(this.selectedId);
  }

  get relationSource(): NoteEntity | undefined {
    return this.getEntity(this.relationSourceId);
  }

  get selectedSpan(): Span | undefined {
    return this.textSelection && getSpanExtent([this.textSelection.anchor, this.textSelection.focus]);
  }

  /** The word at the moving end of the text selection. */
  get focusSpan(): Span | undefined {
    return this.textSelection?.focus;
  }

  get mode(): EditorMode {
    if (this.textSelection !== undefined) return "text";
    if (this.relationSource !== undefined) return "relation";
    return this.selectedEntity === undefined ? "none" : "entity";
  }

  selectEntity(id: number | undefined): void {
    this.selectedId = id;
    this.textSelection = undefined;
    this.cursorOffset = this.selectedEntity?.spans[0][0] ?? this.cursorOffset;
    this.notifyListeners();
  }

  /** The selected entity stays selected, since `span` may become its span or the source of one of its facts. */
  selectText(span: Span, anchor?: Span): void {
    const { text } = this.store;
    this.textSelection = anchor
      ? { anchor, focus: span }
      : { anchor: text.findWord(span[0], 1) ?? span, focus: text.findWord(span[1], -1) ?? span };
    this.relationSourceId = undefined;
    this.cursorOffset = span[0];
    this.notifyListeners();
  }

  /** Leaves the current mode. */
  cancelSelection(): void {
    const remainingId = { text: this.selectedId, relation: this.relationSourceId }[this.mode as string];
    this.relationSourceId = undefined;
    this.selectEntity(remainingId);
  }

  selectAdjacentEntity(step: Step): void {
    const { entities } = this.store.view;
    const currentEntity = this.mode === "text" ? undefined : this.selectedEntity;
    const followingIndex = entities.findIndex(({ spans }) => spans[0][0] >= this.cursorOffset);
    const index = currentEntity
      ? entities.indexOf(currentEntity) + step
      : Math.max(0, followingIndex) + Math.min(0, step);
    this.selectEntity(entities.at(index % entities.length)?.id);
  }

  /** Selects the adjacent word, or the first word of the adjacent line. The first call selects the word at the cursor. */
  moveTextSelection(step: Step, unit: "word" | "line", extendsSelection: boolean): void {
    const { text } = this.store;
    const { anchor, focus } = this.textSelection ?? {};
    let word = text.findWord(this.cursorOffset, 1);
    if (focus !== undefined) {
      const origin = unit === "word" ? focus : text.lines[text.findLineIndex(focus[0])];
      word = text.findWord(origin[step > 0 ? 1 : 0], step);
      if (word && unit === "line") word = text.findWord(text.lines[text.findLineIndex(word[0])][0], 1);
    }
    if (word !== undefined) this.selectText(word, extendsSelection ? anchor : undefined);
  }

  /** Selects the first occurrence of `words` after the selection, or else the first of all. */
  selectOccurrence(words: string): void {
    const spans = this.store.text.findOccurrences(words);
    const minOffset = this.cursorOffset + (this.mode === "text" ? 1 : 0);
    const span = spans.find(([start]) => start >= minOffset) ?? spans.at(0);
    this.lastSearch = words;
    if (span !== undefined) this.selectText(span);
  }

  /** Adds the selected words as an entity of `group`, or moves the selected entity to `group`. */
  assignGroup(group: string): void {
    const { selectedSpan, selectedEntity } = this;
    if (selectedSpan !== undefined) {
      const spans = [selectedSpan];
      this.selectEntity(
        this.findEntity(group, spans)?.id ?? this.store.submitEdit({ type: "addEntity", group, spans }),
      );
    } else if (this.mode === "entity" && selectedEntity?.group !== group) this.updateEntity({ group });
  }

  /** Updates the selected entity, and clears the text selection. */
  updateEntity(update: EntityUpdate): void {
    const entity = this.selectedEntity;
    if (entity === undefined) return;
    const duplicate = this.findEntity(update.group ?? entity.group, update.spans ?? entity.spans);
    if (duplicate !== undefined && duplicate !== entity && (update.group ?? update.spans) !== undefined)
      session.showNotice(`These words are already a ${duplicate.group} entity.`);
    else this.store.submitEdit({ type: "updateEntity", entityId: entity.id, ...update });
    this.selectEntity(entity.id);
  }

  setConcepts(concepts: NonNullable<EntityUpdate["concepts"]>): void {
    this.updateEntity({ concepts: concepts.map(({ id, label }) => ({ id, label })) });
  }

  toggleFlag(flag: FlagName): void {
    const isSet = !this.selectedEntity?.assertion[flag];
    // A suspected finding is a kind of hypothetical one.
    const impliedFlags = isSet ? { suspected: { hypothetical: true } } : { hypothetical: { suspected: false } };
    this.updateEntity({ assertion: { [flag]: isSet, ...impliedFlags[flag as keyof typeof impliedFlags] } });
  }

  /** Moves the start or the end of the selected entity, past any position at which it would duplicate another. */
  moveEdge(edge: Edge, step: Step, unit: "word" | "character"): void {
    const entity = this.selectedEntity;
    if (entity === undefined) return;
    let { spans } = entity;
    do {
      const index = edge === 0 ? 0 : spans.length - 1;
      const span = this.store.text.moveEdge(spans[index], edge, step, unit);
      if (span === undefined) return;
      spans = spans.with(index, span);
    } while (this.findEntity(entity.group, spans) !== undefined);
    this.updateEntity({ spans });
  }

  /** Makes the selected words the selected entity's span, or a further fragment of it. */
  applySelectedSpan(action: "replace" | "add"): void {
    const { selectedSpan, selectedEntity } = this;
    if (selectedSpan === undefined || selectedEntity === undefined) return;
    this.updateEntity({ spans: mergeSpans([selectedSpan, ...(action === "add" ? selectedEntity.spans : [])]) });
  }

  /** Nothing is selected afterwards, so that a repeated key or click removes no other entity. */
  removeEntity(): void {
    const entity = this.selectedEntity;
    if (entity === undefined) return;
    this.store.submitEdit({ type: "removeEntity", entityId: entity.id });
    this.selectEntity(undefined);
  }

  startRelation(): void {
    this.relationSourceId = this.selectedId;
    this.notifyListeners();
  }

  /** Adds a relation from the source to the selected entity, and selects the source again. */
  addRelation(type: NoteRelation["type"]): void {
    const [source, target] = [this.relationSource?.id, this.selectedEntity?.id];
    if (source === undefined || target === undefined || source === target) return;
    const isPresent = this.store.view.relations.some(
      (relation) => relation.type === type && relation.source === source && relation.target === target,
    );
    if (!isPresent) this.store.submitEdit({ type: "addRelation", relation: { type, source, target } });
    this.cancelSelection();
  }

  /** Selects the entity that the step concerned, unless the user has selected something else meanwhile. */
  stepHistory(direction: "undo" | "redo"): Promise<void> {
    const { selectedId, textSelection } = this;
    return session.runAndReportErrors(async () => {
      const entityId = await this.store.stepHistory(direction);
      if (entityId !== undefined && selectedId === this.selectedId && textSelection === this.textSelection)
        this.selectEntity(entityId);
    });
  }

  private getEntity(id: number | undefined): NoteEntity | undefined {
    return id === undefined ? undefined : this.store.view.entityById.get(this.store.resolveId(id));
  }

  private findEntity(group: string, spans: readonly Span[]): NoteEntity | undefined {
    return this.store.view.entities.find(
      (entity) => entity.spans[0][0] === spans[0][0] && entity.group === group && `${entity.spans}` === `${spans}`,
    );
  }
}
