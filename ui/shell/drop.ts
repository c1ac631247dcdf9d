import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { session } from "./session.ts";

/** Calls `onFiles` with files dropped anywhere on the page, including those in a dropped directory. Returns whether files are being dragged over it. */
export function useDrop(onFiles: (files: File[]) => void): boolean {
  const [isDragging, setDragging] = useState(false);
  const callbackRef = useRef(onFiles);
  callbackRef.current = onFiles;
  useLayoutEffect(() => {
    const controller = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragover" || (event.type === "dragleave" && event.relatedTarget !== null));
      if (event.type !== "drop") return;
      const listing = listDroppedFiles(event.dataTransfer);
      session.runAndReportErrors(async () => {
        const files = await listing;
        if (files.length === 0) session.showNotice("The directory has no files.", "bad");
        else callbackRef.current(files);
      });
    };
    for (const type of ["dragover", "dragleave", "drop"] as const) document.addEventListener(type, onDrag, controller);
    return () => controller.abort();
  }, []);
  return isDragging;
}

async function listDroppedFiles({ items }: DataTransfer): Promise<File[]> {
  const fileLists = Array.from(items, (item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? listEntryFiles(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(fileLists)).flat();
}

/** Returns the files under `entry`, except hidden ones. Each is named by its path, since base names may repeat. */
async function listEntryFiles(entry: FileSystemEntry): Promise<File[]> {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  for (;;) {
    // Each call returns a further batch of entries.
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return files;
    for (const child of children) files.push(...(await listEntryFiles(child)));
  }
}
