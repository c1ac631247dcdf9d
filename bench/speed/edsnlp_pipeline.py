"""The EDS-NLP pipeline that the speed benchmarks compare with."""

#: Those that match axiomine's default pipeline. EDS-NLP has none for dosages, statuses or relations.
COMPONENTS = "sentences normalizer sections cim10 drugs dates quantities negation hypothesis family history"


def create_edsnlp_pipeline():
    """Returns the pipeline after one call, which completes its loading."""
    import edsnlp

    nlp = edsnlp.blank("eds")
    for name in COMPONENTS.split():
        nlp.add_pipe(f"eds.{name}")
    nlp("Pas de fièvre.")
    return nlp
