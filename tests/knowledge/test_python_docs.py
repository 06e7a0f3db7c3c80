import subprocess
import sys

from sea_tui.knowledge.indexing.passages import split
from sea_tui.knowledge.python_docs import python_documents


def test_the_reference_and_the_library_come_as_prose():
    passages = [passage for document in python_documents() for passage in split(document).passages]
    assert len(passages) > 700
    assert {passage.category for passage in passages} == {"language reference", "standard library"}
    assert {"Python json module", "Python itertools module"} <= {p.title for p in passages}
    assert not any(">>>" in passage.text or "::=" in passage.text for passage in passages)


def test_modules_are_read_without_being_run():
    script = (
        "import sys; from sea_tui.knowledge.python_docs import python_documents\n"
        "titles = {document.title for document in python_documents()}\n"
        "print('Python smtplib module' in titles, {'smtplib', 'antigravity'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("True set()\n", "")
