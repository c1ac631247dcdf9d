"""Proposes OWL axioms from text definitions."""

import io
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Unpack

from axiomine._cells import encode_cell
from axiomine._client import Client, Paths, ProcessOptions
from axiomine._process import StrPath
from axiomine.proposals import Proposal


class DefinerOptions(ProcessOptions, total=False):
    """The options of `axiomine define`. A repeatable option takes one value or several."""

    ignore_missing_imports: bool
    definitions: StrPath | None
    mapping: StrPath | None
    definition_source: str | None
    model: StrPath | None
    min_score: float | None
    lang: Literal["fr", "en"] | None
    encoding: str | Iterable[str] | None
    state: StrPath | None


class Definer(Client):
    """Loads and classifies an ontology once, for any number of terms. Threads may share it.

    Args:
        ontology: One or more ontology files.
        **options: See `DefinerOptions`.

    Raises:
        AxiomineError: An option or a file is invalid.
        ProcessError: Node 26 is missing (AX540). Every method raises it if the process has exited (AX542).
    """

    def __init__(self, ontology: Paths, **options: Unpack[DefinerOptions]) -> None:
        super().__init__(["define"], ontology=ontology, **options)

    def define(
        self, label: str, definition: str | None = None, *, id: str | None = None, parents: str | Iterable[str] = ()
    ) -> Proposal:
        """Proposes an axiom for one term.

        Args:
            label: The term's name.
            definition: Its text definition. Default: that of the existing term `id`, if any.
            id: Its id. Default: a provisional key.
            parents: Known superclasses, by id or by name.

        Returns:
            The JSONL record of `axiomine define`. Its offsets slice its `label` and `definition`.
        """
        parent_names = [parents] if isinstance(parents, str) else list(parents)
        return self.define_many([{"id": id, "label": label, "definition": definition, "parents": parent_names}])[0]

    def define_many(self, terms: StrPath | Iterable[Mapping[str, Any]]) -> list[Proposal]:
        """Proposes axioms for a batch of terms, which may refer to each other.

        Args:
            terms: The path of a table, or mappings whose keys are the table's column names.

        Returns:
            A proposal for each term, in order.
        """
        parameters: dict[str, Any]
        if isinstance(terms, str | os.PathLike):
            parameters = {"path": os.path.abspath(os.path.join(self._cwd or "", terms))}
        else:
            records = list(terms)
            if not all(isinstance(record, Mapping) for record in records):
                raise TypeError("terms must be a path or an iterable of mappings")
            keys = list(dict.fromkeys(key for record in records for key in record))
            rows = [[encode_cell(record.get(key)) for key in keys] for record in records]
            parameters = {"header": [str(key) for key in keys], "rows": rows}
        return [json.loads(line) for line in io.BytesIO(self._get_process().send_request("define", parameters).body)]

    def export(
        self, proposals: Iterable[Proposal], format: Literal["jsonl", "tsv", "ofn", "obo", "robot", "snomed"]
    ) -> str:
        """Returns `proposals` as `axiomine define --format` writes them."""
        parameters = {"proposals": list(proposals), "format": format}
        return self._get_process().send_request("export", parameters).body.decode()
