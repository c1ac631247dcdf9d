import pytest

import axiomine


@pytest.fixture(scope="session")
def tagger():
    with axiomine.Tagger() as tagger:
        yield tagger


@pytest.fixture(scope="session")
def spark():
    settings = {"spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false", "spark.sql.shuffle.partitions": "1"}
    with (
        pytest.importorskip("pyspark.sql")
        .SparkSession.builder.master("local[2]")
        .config(map=settings)
        .getOrCreate() as spark
    ):
        yield spark
