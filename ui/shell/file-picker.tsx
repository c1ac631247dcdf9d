import type { VNode } from "preact";
import { Icon } from "./components.tsx";

interface FilePickerProps {
  readonly label: string;
  readonly accept?: string;
  readonly multiple?: boolean;
  readonly onFiles: (files: File[]) => void;
}

export function FilePicker({ label, accept, multiple, onFiles }: FilePickerProps): VNode {
  const handleChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const files = [...(input.files ?? [])];
    // Resetting the value lets the user select the same file again after correcting it.
    input.value = "";
    if (files.length > 0) onFiles(files);
  };
  return (
    <label class="button">
      <Icon name="upload" />
      {label}
      <input type="file" class="unseen" accept={accept} multiple={multiple} onChange={handleChange} />
    </label>
  );
}
