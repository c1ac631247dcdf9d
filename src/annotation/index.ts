export { createBratArchive } from "./brat-archive.ts";
export { downloadFormats } from "./export.ts";
export * from "./note.ts";
export type * from "./project.ts";
export { AnnotationWorkspace } from "./workspace.ts";
