import type { Vocabulary } from "../../../terminology/vocabulary.ts";
import type { WordTable } from "../../../text/words.ts";
import type { TaggerModel } from "../../model.ts";
import { Recogniser } from "./recogniser.ts";
import type { SvmTaggerModel } from "./svm/model.ts";
import { SvmRecogniser } from "./svm/recogniser.ts";

export type AnyTaggerModel = TaggerModel | SvmTaggerModel;
export type AnyRecogniser = Pick<Recogniser, "findMentions">;

export function createRecogniser(
  model: AnyTaggerModel,
  table: WordTable,
  vocabulary: Vocabulary,
  minScore: number,
): AnyRecogniser {
  return "recipe" in model
    ? new SvmRecogniser(model, table, minScore)
    : new Recogniser(model, table, vocabulary, minScore);
}
