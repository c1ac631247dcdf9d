/** Every limit of size and nesting. docs/limits.md is generated from the first sentence of each comment. */
export const limits = {
  /** Characters in one line, table row or document. */
  maxRecordLength: 100_000_000,
  /** Uncompressed bytes in an edit file, a workbook, gzipped Parquet or a Parquet page. These are read into memory. */
  maxBufferedBytes: 200_000_000,
  /** Uncompressed bytes per compressed byte of a gzip, bzip2 or zip file. Real files stay under 100. */
  maxCompressionRatio: 500,
  /** Uncompressed bytes up to which any compression ratio is accepted. */
  maxRatioExemptBytes: 20_000_000,
  /** Cells in a workbook, from A1 to the last row and column with a value in each sheet. */
  maxWorkbookCells: 30_000_000,
  /** Compressed bytes in a row group of a Parquet file. */
  maxParquetRowGroupBytes: 2_000_000_000,
  /** NOTE_NLP rows from one note. A row's id has six digits for its number. */
  maxOmopRowsPerNote: 1_000_000,
  /** Rows of titles and notes above a table's header. */
  maxRowsAboveHeader: 50,
  /** Levels of nesting in an OWL axiom. */
  maxExpressionDepth: 200,
  /** Levels of nesting in XML or Turtle. Each level of an axiom takes several. */
  maxMarkupDepth: 1000,
  /** Names and literals in one axiom of an RDF file. */
  maxAxiomLeaves: 1_000_000,
  /** Characters that XML entities may add, beyond ten times the length of their file. */
  maxEntityExpansion: 10_000_000,
  /** Characters in the label of a term to define. */
  maxLabelLength: 2000,
  /** Names in all vocabularies together. */
  maxVocabularyNames: 15_000_000,
  /** Concepts in all vocabularies together, with an encoder. */
  maxEncodedConcepts: 1_000_000,
  /** Entity types in a corpus to train on. */
  maxEntityGroups: 200,
  /** Threads that tag in one run. */
  maxWorkers: 1024,
  /** Bytes in the body of a request to the server. */
  maxRequestBytes: 50_000_000,
  /** Levels of nesting in the JSON of a request. */
  maxRequestDepth: 64,
  /** Characters in a note of an annotation project. */
  maxNoteLength: 1_000_000,
  /** Notes in an annotation project. */
  maxProjectNotes: 50_000,
  /** Characters in the notes of one import into an annotation project. */
  maxImportLength: 200_000_000,
  /** Notes in a BRAT download. Each is three of the 65,535 files that a zip can have. */
  maxBratExportNotes: 20_000,
  /** Ontology jobs that the server runs at once. Each has its own copy of the ontology. */
  maxRunningJobs: 4,
  /** Items in a list argument of an MCP tool, and conjuncts in one of its terms. */
  maxToolBatchSize: 200,
  /** Characters in a text or class expression in an argument of an MCP tool. */
  maxToolTextLength: 100_000,
  /** Bytes in the result of an MCP tool. It is sent twice, and the SDK's client disconnects at 10 MiB. */
  maxToolResultBytes: 4_000_000,
} as const;
