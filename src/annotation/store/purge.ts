import { Database } from "../../io/database.ts";
import { workspaceFormat } from "./format.ts";

/**
 * Removes the content of deleted rows from the database's files, through a connection of its own. It holds the write
 * lock for a time that is linear in the database's size.
 */
export function purgeDatabase(path: string): void {
  const database = new Database(path, workspaceFormat);
  try {
    // Merging the search index drops the words of deleted rows.
    database.run("INSERT INTO search (search) VALUES ('optimize')");
    database.purgeDeletedContent();
    database.run("DELETE FROM pending_erasures");
  } finally {
    database.close();
  }
}
