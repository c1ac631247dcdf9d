// The axiomine counterpart of read_obo.py, using the built library. It also converts the stanzas to axioms.
import { loadOntology } from "axiomine";

const { axioms } = await loadOntology([process.argv[2]]);
process.exit(axioms.length > 0 ? 0 : 1);
