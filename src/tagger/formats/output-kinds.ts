import type { OutputKind } from "../../io/overwrite.ts";

const errorRecordSignature = /^\{"id":"(?:[^"\\]|\\.)*","error":\{"code":"AX\d+"/;
const noteNlpSignature = /^note_nlp_id,note_id,section_concept_id,.*\n(?:$|-?\d+,-?\d+,\d*,".*,axiomine )/;

export const taggedDocumentsOutput: OutputKind = {
  description: "output of tag",
  signatures: [
    /^\{"id":"(?:[^"\\]|\\.)*","lang":"\w+",(?:"entities":\[(?:\]\}\n|\],"|\{"group":)|"sections":\[(?:\],"entities":|\{"type":"\w+","span":))/,
    errorRecordSignature,
    /^id\tlang\tstart\tend\tgroup\ttext\tscore\t/,
    /^id,lang,start,end,group,text,score,/,
    /^\{"resourceType":"\w+","id":"\w+","meta":\{"source":"urn:axiomine:/,
    noteNlpSignature,
    /^<!doctype html>\n(?:.*\n){4}<title>Entities found by axiomine</,
    /^.* \(\w+, \d+ entit(?:y|ies)\)\n/,
  ],
  // Parquet's `created_by`.
  footerSignature: /axiomine version .+PAR1$/s,
};

/** A hospital's own export has the same file names and headers, but not the type concept "NLP" in its first row. */
export const omopTableOutput: OutputKind = {
  description: "OMOP table of tag",
  signatures: [noteNlpSignature, /^\w+_id,person_id,.*\n(?:$|-?\d+,-?\d+,\d+,[\d,-]*,32858,)/],
};

export const errorRecordsOutput: OutputKind = {
  description: "list of failed records",
  format: "jsonl",
  signatures: [errorRecordSignature],
};

export const unlinkedMentionsOutput: OutputKind = {
  description: "table of unlinked mentions",
  format: "tsv",
  signatures: [/^text\tgroup\tcount\n/],
};

export const learnedNamesOutput: OutputKind = {
  description: "table of learned names",
  format: "tsv",
  signatures: [/^\ufeff?id\tname\tcorpus_share\r?\n/, /^\ufeff?id\tlabel\tgroup\r?\nplace:/],
};

export const seedTableOutput: OutputKind = {
  description: "table of seeds",
  format: "tsv",
  signatures: [/^id\tlabel\tgroup\n(?:$|"?wikipedia:)/],
};
