// Usage: library-client.js tag|define INPUT ONTOLOGY. Prints the number of results.
import { createDefiner, createTagger, loadOntology, loadTerms, tagFiles } from "axiomine";

const [task, path, ontologyPath] = process.argv.slice(2);
if (task === "tag") {
  let resultCount = 0;
  for await (const _ of tagFiles(await createTagger(), [path])) resultCount++;
  console.log(`${resultCount}`);
} else {
  const definer = createDefiner(await loadOntology([ontologyPath]));
  console.log(`${definer.define((await loadTerms(path)).terms).length}`);
}
