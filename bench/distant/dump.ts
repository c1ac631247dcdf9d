import { createSeededRandom } from "../../src/ml/random.ts";

/** Each group's root is in the bundled category map. `cues` are the left and right contexts of its terms. */
const topics = [
  { group: "DISO", root: "Diseases and disorders", cues: ["Patients suffer from", "and need urgent care"] },
  { group: "CHEM", root: "Drugs", cues: ["Doctors prescribe", "in daily tablets"] },
  { group: "ANAT", root: "Human anatomy", cues: ["Arteries supply the", "near the spine"] },
  { group: "PROC", root: "Medical procedures", cues: ["Surgeons perform", "under general sedation"] },
];
const subcategoryCount = 50;
/** One article in this many is medical, as about one in a hundred is on Wikipedia. */
const medicalArticleInterval = 100;
const syllables = "ba co di fe gu la mi no pe ra su ti vo xa ze ko".split(" ");

/** Returns a distinct pseudoword for each `number`. */
function createPseudoword(number: number): string {
  return `K${Array.from(number.toString(16).padStart(5, "0"), (digit) => syllables[Number.parseInt(digit, 16)]).join("")}n`;
}

function formatPage(id: number, title: string, text: string): string {
  const ns = title.startsWith("Category:") ? 14 : 0;
  return `<page><title>${title}</title><ns>${ns}</ns><id>${id}</id><revision><id>1</id><text>${text}</text></revision></page>\n`;
}

/**
 * Generates an English page dump of at least `minBytes`. Its category pages come last, and form cycles. Records in
 * `expected` the title and group of each article that must become a seed.
 */
export function* generateDump(minBytes: number, expected: Map<string, string>): Generator<string> {
  const random = createSeededRandom(1);
  const pickIndex = (count: number): number => Math.floor(random() * count);
  const placeholderSentences = Array.from({ length: 2000 }, (_, index) => {
    const words = Array.from({ length: 12 }, () => createPseudoword(2 ** 19 + pickIndex(5000)).toLowerCase());
    return `The ${words.join(" ")} [[Town ${index}|town]].&lt;ref&gt;{{cite web|title=Source}}&lt;/ref&gt;`;
  });
  const generateProse = (sentenceCount: number): string =>
    Array.from({ length: sentenceCount }, () => placeholderSentences[pickIndex(2000)]).join(" ");
  yield "<mediawiki>\n";
  let id = 0;
  for (let writtenBytes = 0; writtenBytes < minBytes; id++) {
    let text = `${generateProse(20)}\n[[Category:Towns ${pickIndex(1 + (id >> 2))}]]`;
    if (id % medicalArticleInterval === 0) {
      const { group, root, cues } = topics[pickIndex(topics.length)];
      const mentions = `${cues[0]} ${createPseudoword(id)} ${cues[1]}. `.repeat(3);
      const category = `\n[[Category:${root} ${pickIndex(subcategoryCount)}]]`;
      const variants = {
        pure: `${mentions}${generateProse(10)}${category}`,
        impure: `${mentions}${text}${category}`,
        short: `${mentions}${category}`,
        list: `${mentions}${generateProse(10)}\n\n${`* ${generateProse(1)}\n`.repeat(20)}${category}`,
      };
      const variant = (["impure", "short", "list"] as const).at(pickIndex(8)) ?? "pure";
      if (variant === "pure") expected.set(createPseudoword(id), group);
      text = variants[variant];
    }
    const xml = formatPage(id, createPseudoword(id), text);
    writtenBytes += xml.length;
    yield xml;
  }
  for (let town = id >> 2; town > 0; town--)
    yield formatPage(id++, `Category:Towns ${town}`, `[[Category:Towns ${pickIndex(town)}]]`);
  for (const { root } of topics) {
    yield formatPage(id++, `Category:${root}`, `[[Category:${root} 1]]`);
    for (let child = 0; child < subcategoryCount; child++) {
      yield formatPage(id++, `Category:${root} ${child}`, `[[Category:${child < 5 ? root : `${root} ${child % 5}`}]]`);
    }
  }
  yield "</mediawiki>\n";
}
