import { AxiomineError } from "../../core/error.ts";
import { createIdRangeError } from "../errors.ts";
import { type ExportFormat, mergeableFormats } from "../export.ts";
import { qualifyRangeOwner, resolveIdRanges } from "../patch/id-ranges.ts";
import { parseIdRange } from "../patch/minting.ts";
import { isProvisional } from "../patch/submission.ts";
import { toReviewedProposal } from "../review/decision.ts";
import { type ReviewService, startReviewThread } from "./review.ts";

/** In a mergeable format, new terms get their ids from `idRange`, or from the default range, if there is one. */
export async function exportAccepted(review: ReviewService, format: ExportFormat, idRange?: string): Promise<string> {
  const { editFile } = review.options;
  const proposals = (await review.getAcceptedEntries()).map(toReviewedProposal);
  const needsIds = mergeableFormats.includes(format) && proposals.some(({ id }) => isProvisional(id));
  const rangeSpec = needsIds ? await resolveIdRange(review, idRange) : undefined;
  if (rangeSpec === undefined) return review.callWorker("exportProposals", { proposals, format });
  const { source } = review;
  const ranges = await resolveIdRanges(rangeSpec, source.files[0], source);
  return startReviewThread().runAndStop((thread) =>
    thread.call("exportWithIds", { source, proposals, format, ranges, editFile }),
  );
}

/**
 * Validates a range or a range's name from a request, and returns it as a value of `--id-range`. Without `requested`
 * it returns the default.
 */
export async function resolveIdRange(
  review: ReviewService,
  requested: string | undefined,
): Promise<string | undefined> {
  const { editFile, idRange: defaultRangeSpec } = review.options;
  if (requested === undefined || requested === defaultRangeSpec) return defaultRangeSpec;
  const range = parseIdRange(requested);
  if (range !== undefined) {
    const defaultRange = parseIdRange(defaultRangeSpec ?? "");
    if (range.prefix !== defaultRange?.prefix || range.digits !== defaultRange.digits)
      await review.callWorker("checkIdSpace", { range, editFile });
    return requested;
  }
  const rangeSpec = qualifyRangeOwner(requested, review.source.files[0], defaultRangeSpec);
  await resolveIdRanges(rangeSpec, review.source.files[0], review.source).catch((error: unknown) => {
    throw error instanceof AxiomineError ? createIdRangeError(error.problem.message) : error;
  });
  return rangeSpec;
}
