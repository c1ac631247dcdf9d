import doctest
import re

import pytest
from support import ROOT


def find_blocks(path, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```$", (ROOT / path).read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


@pytest.fixture(autouse=True)
def use_root_directory(monkeypatch):
    monkeypatch.chdir(ROOT)


def run_examples(blocks, **variables):
    test = doctest.DocTestParser().get_doctest("\n".join(blocks), variables, "docs/python.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (results.failed, results.attempted > 0) == (0, True)


def test_the_examples_print_the_documented_output():
    run_examples(block for block in find_blocks("docs/python.md", "pycon") if "axiomine.spark" not in block)


@pytest.mark.filterwarnings("ignore")
def test_the_spark_example_prints_the_documented_output(spark):
    run_examples((block for block in find_blocks("docs/python.md", "pycon") if "axiomine.spark" in block), spark=spark)


@pytest.mark.parametrize("block", find_blocks("README.md", "python"))
def test_the_readme_s_example_runs(block, capsys):
    exec(block, {})
    assert capsys.readouterr().out
