/** An undo log of the changes since the oldest open checkpoint. It records nothing while no checkpoint is open. */
export class Journal {
  isRecording = false;
  private readonly undoStack: (() => void)[] = [];

  record(undo: () => void): void {
    if (this.isRecording) this.undoStack.push(undo);
  }

  /** Returns a function that undoes all later changes. Checkpoints must be rolled back newest first. */
  createCheckpoint(): () => void {
    const { length } = this.undoStack;
    const wasRecording = this.isRecording;
    this.isRecording = true;
    return (): void => {
      while (this.undoStack.length > length) this.undoStack.pop()?.();
      this.isRecording = wasRecording;
    };
  }
}
