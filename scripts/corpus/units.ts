const ucumComponents =
  `g mg ug ng pg kg L dL mL uL fL mol mmol umol nmol pmol meq mosm U mU kU m cm mm um m2 cm2 mm2 cm3 mm3
  s ms min h d wk mo a % Cel kPa Gy cGy Hz dB mV kcal deg MBq [iU] m[iU] u[iU] k[iU] M[iU] mm[Hg] cm[H2O] [degF] [lb_av]
  [oz_av] [in_i] [drp] [HPF] 10*3 10*6 10*9 10*12`.split(/\s+/);

const aliases: Record<string, string> = {
  iu: "[iU]",
  ui: "[iU]",
  miu: "m[iU]",
  mui: "m[iU]",
  uiu: "u[iU]",
  uui: "u[iU]",
  mcg: "ug",
  mmhg: "mm[Hg]",
  cmh2o: "cm[H2O]",
  "°c": "Cel",
  "°f": "[degF]",
  bpm: "/min",
  mn: "min",
  j: "d",
  "24h": "(24.h)",
  "1.73m2": "{1.73_m2}",
  lb: "[lb_av]",
  lbs: "[lb_av]",
  tab: "{tbl}",
  cap: "{capsule}",
  puff: "{puff}",
  sachet: "{sachet}",
  dose: "{dose}",
  drop: "[drp]",
  copies: "{copies}",
};

const componentsByLowerCase = new Map([
  ...ucumComponents.toReversed().map((component): [string, string] => [component.toLowerCase(), component]),
  ...Object.entries(aliases),
]);

/** Returns the UCUM expression for `unit`, or undefined if it is unknown or ambiguous. */
export function normalizeUnit(unit: string): string | undefined {
  const compact = unit.normalize("NFKC").replace(/\s/g, "").replaceAll("μ", "u").replace(",", ".");
  // "G/L" is 10*9/L in a French blood count and g/L in upper-case text; "MUI" is mega or milli; "mM" may be molar.
  if (/^(G\/[lL]|M[UI]{2}.*|[mu]M)$/.test(compact)) return undefined;
  const components = compact.split("/").map((component, index) => {
    if (ucumComponents.includes(component) || (index === 0 && component === "")) return component;
    return componentsByLowerCase.get(component.toLowerCase());
  });
  return components.includes(undefined) ? undefined : components.join("/");
}
