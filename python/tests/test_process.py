import gc
import itertools
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import TEXTS, is_running, wait_until

import axiomine


def start_script(source):
    """Runs `source`, with a `tagger`, in a process group of its own. Returns it and the pid of its Node process."""
    prelude = "import axiomine, os, signal, sys\ntagger = axiomine.Tagger()\nprint(tagger.pid, flush=True)\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    script = subprocess.Popen([sys.executable, "-uc", prelude + source], **pipes, text=True, start_new_session=True)
    return script, int(script.stdout.readline())


def test_a_killed_process_fails_waiting_and_later_calls():
    with axiomine.Tagger() as tagger, ThreadPoolExecutor() as pool:
        os.kill(tagger.pid, signal.SIGSTOP)
        # The second request is larger than a pipe's buffer.
        calls = [pool.submit(tagger.tag, text) for text in ("Toux.", "Toux. " * 200_000)]
        wait_until(lambda: len(tagger._get_process()._pending) == 2)
        os.kill(tagger.pid, signal.SIGKILL)
        assert [call.exception().code for call in calls] == ["AX542", "AX542"]
        with pytest.raises(axiomine.ProcessError, match=r"AX542 .*signal 9"):
            tagger.tag("Toux.")


def test_a_killed_process_fails_an_iterator():
    with axiomine.Tagger() as tagger:
        records = tagger.tag_many(itertools.repeat("Toux."))
        next(records)
        os.kill(tagger.pid, signal.SIGKILL)
        with pytest.raises(axiomine.ProcessError, match="AX542"):
            list(records)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import sys; sys.exit('out of memory')", r"(?s)AX542 .*status 1.*out of memory"),
        ("print('Welcome to this host', flush=True); input()", "AX542 .*not a response"),
        ("input()", "AX543"),
    ],
)
def test_a_command_that_does_not_start_properly_raises(source, message):
    with pytest.raises(axiomine.ProcessError, match=message):
        axiomine.Tagger(command=[sys.executable, "-c", source], timeout=0.1 if message == "AX543" else None)


def test_a_missing_command_raises():
    with pytest.raises(axiomine.ProcessError, match="AX541"):
        axiomine.Tagger(command=["./missing"])


def test_a_missing_or_old_node_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("AXIOMINE_NODE", raising=False)
    with pytest.raises(axiomine.ProcessError, match=r"AX540 .*Node.js 26.*not found.*nodejs.org"):
        axiomine.Tagger()
    (tmp_path / "node").write_text("#!/bin/sh\necho v22.1.0\n")
    (tmp_path / "node").chmod(0o755)
    with pytest.raises(axiomine.ProcessError, match=r"AX540 .*v22.1.0"):
        axiomine.Tagger()


def test_close_stops_the_process_and_fails_later_calls():
    thread_count = threading.active_count()
    with axiomine.Tagger() as tagger:
        pid, records = tagger.pid, tagger.tag_many(itertools.repeat("Toux."))
        next(records)
    tagger.close()
    assert not is_running(pid)
    wait_until(lambda: threading.active_count() <= thread_count)
    with pytest.raises(axiomine.ProcessError, match="AX544"):
        tagger.tag("Toux.")
    with pytest.raises(axiomine.ProcessError, match="AX544"):
        list(records)


def test_garbage_collection_stops_the_process():
    pid = axiomine.Tagger().pid
    gc.collect()
    assert not is_running(pid)


def test_a_killed_owner_leaves_no_process_even_if_it_has_forked():
    script, node_pid = start_script(
        """
tagger.tag("Toux.")
if os.fork():
    os.kill(os.getpid(), signal.SIGKILL)
sys.stdin.read()
"""
    )
    with script:
        wait_until(lambda: not is_running(node_pid))
    assert script.returncode == -signal.SIGKILL


def test_ctrl_c_interrupts_the_call_and_not_the_tagger():
    script, _ = start_script(
        """
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    for record in tagger.tag_many(iter(lambda: "Toux. " * 1000, None)):
        if record["id"] == 20:
            print("running")
except KeyboardInterrupt:
    print(tagger.tag("Asthme.")["entities"][0]["text"])
"""
    )
    with script:
        assert script.stdout.readline() == "running\n"
        os.killpg(script.pid, signal.SIGINT)
        assert script.stdout.read() == "Asthme\n"


def test_a_forked_child_starts_its_own_process_and_does_not_affect_its_parent():
    script, _ = start_script(
        """
node_pid, records = tagger.pid, tagger.tag_many(["Toux."] * 3)
next(records)
if os.fork() == 0:
    try:
        next(records)
    except axiomine.ProcessError as error:
        print(error.code, tagger.tag("Asthme.")["entities"][0]["text"], tagger.pid != node_pid)
    sys.exit()
os.wait()
print(len(list(records)), tagger.pid == node_pid)
"""
    )
    with script:
        assert script.stdout.read() == "AX544 Asthme True\n2 True\n"


def test_a_pickled_copy_has_the_same_options_and_its_own_process():
    with axiomine.Tagger(vocab="none") as tagger, pickle.loads(pickle.dumps(tagger)) as copy:
        assert copy.tag(TEXTS[0]) == tagger.tag(TEXTS[0])
        assert copy.pid != tagger.pid


def test_threads_that_share_a_tagger_with_workers_get_their_own_results(tagger):
    inputs = [[text] * 30 for text in TEXTS]
    expected = [list(tagger.tag_many(texts)) for texts in inputs]
    with axiomine.Tagger(workers=2) as shared, ThreadPoolExecutor(len(inputs)) as pool:
        assert list(pool.map(lambda texts: list(shared.tag_many(texts)), inputs)) == expected
