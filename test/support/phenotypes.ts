export const organs = "liver kidney lung heart tongue stomach bladder thymus pancreas ovary".split(" ");
const unusedOrgans = ["spleen", "retina"];

export const declare = (id: string, label: string, parent?: string, type = "Class") =>
  `Declaration(${type}(obo:${id}))\nAnnotationAssertion(rdfs:label obo:${id} "${label}")\n${parent ? `SubClassOf(obo:${id} obo:${parent})\n` : ""}`;

export const definePhenotype = (
  id: string,
  label: string,
  text: string,
  parent: string,
  quality: string,
  organ: string,
) =>
  `${declare(id, label, parent)}AnnotationAssertion(obo:IAO_0000115 obo:${id} "${text}")
EquivalentClasses(obo:${id} ObjectSomeValuesFrom(obo:R_1 ObjectIntersectionOf(obo:${quality} ObjectSomeValuesFrom(obo:R_2 obo:${organ}) ObjectSomeValuesFrom(obo:R_3 obo:Q_5))))\n`;

/** A phenotype ontology that is merged with its imports. Its definitions have no named genus. */
export const phenotypeOfn = [
  "Prefix(obo:=<http://purl.obolibrary.org/obo/>)\nOntology(<urn:example:phenotypes>\n",
  ...["has part", "characteristic of", "has modifier"].map((label, index) =>
    declare(`R_${index + 1}`, label, undefined, "ObjectProperty"),
  ),
  declare("Q_1", "quality"),
  declare("Q_2", "morphology", "Q_1"),
  declare("Q_3", "increased size", "Q_2"),
  declare("Q_4", "decreased size", "Q_2"),
  declare("Q_5", "abnormal", "Q_1"),
  declare("A_100", "organ"),
  ...[...organs, ...unusedOrgans].map((organ, index) => declare(`A_${index}`, organ, "A_100")),
  declare("P_1", "phenotype"),
  ...organs.flatMap((organ, index) => [
    definePhenotype(
      `P_1${index}`,
      `abnormal ${organ} morphology`,
      `Any structural anomaly of the ${organ}.`,
      "P_1",
      "Q_2",
      `A_${index}`,
    ),
    definePhenotype(
      `P_2${index}`,
      `enlarged ${organ}`,
      `Increased size of the ${organ}.`,
      `P_1${index}`,
      "Q_3",
      `A_${index}`,
    ),
    definePhenotype(
      `P_3${index}`,
      `small ${organ}`,
      `Decreased size of the ${organ}.`,
      `P_1${index}`,
      "Q_4",
      `A_${index}`,
    ),
  ]),
  ")\n",
].join("");

/** Returns `phenotypeOfn` with `axioms` added. */
export const extendPhenotypes = (axioms: string) => phenotypeOfn.replace(/\)\n$/, () => `${axioms})\n`);
