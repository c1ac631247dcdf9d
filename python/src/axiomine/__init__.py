"""Clinical entities and OWL axioms from text, offline. Each object is a client of one Node process."""

from axiomine.definer import Definer
from axiomine.errors import AxiomineError, AxiomineWarning, ProcessError
from axiomine.proposals import Proposal
from axiomine.records import Entity, TaggedDocument
from axiomine.tagger import Tagger

__all__ = [
    "AxiomineError",
    "AxiomineWarning",
    "Definer",
    "Entity",
    "ProcessError",
    "Proposal",
    "TaggedDocument",
    "Tagger",
]
