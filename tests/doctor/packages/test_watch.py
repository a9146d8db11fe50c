"""`watch`: the program is as it was, and the report tells what no file can."""

import json
import os
import signal
import subprocess

import pytest
from cures.hook.kits import CUDART, app
from finder.cases.kits import wheels
from finder.cases.tree import Library, build
from support.child import clean_environment

NVRTC = "libnvrtc.so.12"
PUTS_IT_TOGETHER = "import ctypes; ctypes.CDLL('libnv' + 'rtc.so.' + str(12))"


@pytest.fixture
def venv(empty, tmp_path):
    build(wheels(".", "12.9", "nvrtc", "cudart"), empty.site)
    empty.nvrtc = empty.site / "nvidia/cuda_nvrtc/lib" / NVRTC
    empty.logs, empty.report = tmp_path / "logs", tmp_path / "report.json"
    empty.logs.mkdir()
    empty.env["TMPDIR"] = empty.logs
    yield empty
    assert not list(empty.logs.iterdir())


def watched(venv, *program, status=0, **variables):
    done = venv.cli("watch", "--output", venv.report, *program, status=status, **variables)
    problems = json.loads(venv.report.read_text())["problems"]
    return done, [one for one in problems if not one["ignored"] and one["code"] != "no-driver"]


def started(venv, *program):
    command = [venv.python, "-m", "cuda_pathfinder", "watch", *program]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, env=clean_environment(**venv.env), cwd=venv.folder, text=True, **pipes)


def test_a_name_that_a_grandchild_puts_together_before_it_aborts(venv):
    (venv.folder / "worker.py").write_text(
        f"import os\ntry:\n    {PUTS_IT_TOGETHER}\nexcept OSError:\n    os.abort()"
    )
    shell = ["/bin/sh", "-c", 'ulimit -c 0; "$0" worker.py || exit 7', venv.python]
    done, (error,) = watched(venv, *shell, status=7)
    assert (error["severity"], error["code"]) == ("error", "package-unreachable-library")
    assert f"asked for {NVRTC}" in error["message"] and str(venv.nvrtc) in error["message"]
    assert f"{NVRTC}  not found" in done.stderr and not done.stdout
    assert (
        venv.cli("doctor", "--from", venv.report, status=1).stdout.count("package-unreachable-library") == 1
    )
    fixed = venv.start("/bin/sh", "-c", f'{error["fix"]} && "$0" worker.py', venv.python)
    assert fixed.stderr == ""


def test_another_spelling_is_no_fault(venv):
    code = f"import ctypes\nfor name in 'libnvrtc.so.10', 'libnvrtc.so.11.2', {NVRTC!r}:\n"
    code += "    try: ctypes.CDLL(name)\n    except OSError: pass\nraise SystemExit(3)"
    done, problems = watched(venv, "-c", code, status=3, LD_LIBRARY_PATH=venv.nvrtc.parent)
    assert problems == [] and "not found" not in done.stderr and f"{NVRTC}  {venv.nvrtc}" in done.stderr


def test_one_process_does_not_excuse_another(venv):
    script = f'LD_LIBRARY_PATH="$1" "$0" -c "{PUTS_IT_TOGETHER}"; "$0" -c "{PUTS_IT_TOGETHER}"'
    _, (error,) = watched(venv, "/bin/sh", "-c", script, venv.python, venv.nvrtc.parent, status=1)
    assert error["code"] == "package-unreachable-library"


@pytest.mark.parametrize(
    ("steps", "severity"),
    [
        ("probe('libcutensor.so.2'); go_on()", "warning"),
        ("probe('libnccl.so.2'); go_on()", "warning"),
        ("go_on(); probe('libcutensor.so.2'); import unicodedata", "error"),
        ("probe('libcutensor.so.2'); go_on(); probe('libcutensor.so.2')", "error"),
        ("probe('libcudnn.so.9'); go_on()", "error"),
    ],
)
def test_a_program_that_fails_long_after_a_probe_is_not_failed_by_it(venv, steps, severity):
    venv.hide_the_machines_toolkit()
    build([Library("libother.so")], venv.folder)
    code = f"""if True:
        import contextlib, ctypes
        def probe(name):
            with contextlib.suppress(OSError):
                ctypes.CDLL(name)
        def go_on():
            ctypes.CDLL("./libother.so")
        {steps}
        raise ValueError
    """
    _, (problem,) = watched(venv, "-c", code, status=1)
    assert (problem["code"], problem["severity"]) == ("package-missing-library", severity)


def test_only_the_packages_that_it_loads_are_judged(venv):
    build([app(), app("unused")], venv.site)
    _, (error,) = watched(venv, "-c", "import app", status=1)
    assert (error["package"], CUDART in error["message"], error["fix"][-6:]) == ("app", True, "enable")
    done, problems = watched(venv, "-c", "pass")
    assert problems == [] and "It asked for no CUDA library." in done.stderr


def test_the_program_keeps_its_input_its_output_and_its_files(venv):
    script = 'read line; echo "$line $1"; echo warned >&2; exec 3>kept; echo data >&3'
    output, errors = started(venv, "/bin/bash", "-c", script, "name", "--output").communicate("given\n")
    assert (output, errors.partition("\n")[0]) == ("given --output\n", "warned")
    assert (venv.folder / "kept").read_text() == "data\n"


@pytest.mark.parametrize(
    ("number", "is_for_watch"), [(signal.SIGKILL, False), (signal.SIGTERM, True), (signal.SIGINT, True)]
)
def test_a_program_that_is_killed(venv, number, is_for_watch):
    code = f"import os\ntry: {PUTS_IT_TOGETHER}\nexcept OSError: print(os.getpid(), flush=True)\ninput()"
    watch = started(venv, "-c", code)
    program = int(watch.stdout.readline())
    os.kill(watch.pid if is_for_watch else program, number)
    assert watch.wait(60) == -number
    assert "warning: package-unreachable-library" in watch.communicate()[1]


def test_the_log_does_not_grow_with_processes_or_with_time(venv):
    code = f"""if True:
        import ctypes, os, subprocess, time
        for _ in range(1000):
            subprocess.run("/bin/true")
        for number in range(30000):
            try: ctypes.CDLL(f"lib{{number:0200}}.so")
            except OSError: pass
        folder = os.path.dirname(os.environ["LD_DEBUG_OUTPUT"])
        own = f"{{folder}}/log.{{os.getpid()}}"
        while len(os.listdir(folder)) > 1 or os.path.getsize(own) > 16 << 20:
            time.sleep(0.1)
        {PUTS_IT_TOGETHER}
    """
    _, (error,) = watched(venv, "-c", code, status=1)
    assert NVRTC in error["message"]


def test_a_program_with_no_loader_is_not_passed(venv):
    subprocess.run(
        ["cc", "-static", "-xc", "-", "-o", venv.folder / "static"], input=b"int main(){}", check=True
    )
    report = venv.cli("watch", "./static").stderr
    assert "nothing is known" in report and "No " not in report


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "nothing to run"),
        (["absent"], "no script or program"),
        (["--output", "no/such.json", "-c", "print(1)"], "cannot be written"),
        (["--output", "pyvenv.cfg/report.json", "-c", "print(1)"], "cannot be written"),
        (["--output", "report.json/", "-c", "print(1)"], "cannot be written"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(venv, words, said):
    done = venv.cli("watch", *words, status=2)
    assert said in done.stderr and not done.stdout


@pytest.mark.parametrize("folder", [".", "../lib"])
def test_a_library_that_was_loaded_from_another_working_folder_is_not_missing(venv, folder):
    script = f'cd "$0" && LD_LIBRARY_PATH={folder} "$1" -c "{PUTS_IT_TOGETHER}" && exit 3'
    done, problems = watched(venv, "/bin/sh", "-c", script, venv.nvrtc.parent, venv.python, status=3)
    assert problems == []
    assert "not found" not in done.stderr and "may be left out" in done.stderr


def test_doctor_imports_unwatched_where_no_temporary_folder_can_be_written_to(venv):
    build(app(), venv.site)
    code = "import tempfile, cuda_pathfinder.cli as cli; tempfile.tempdir = 'none'; "
    done = venv.start(venv.python, "-c", code + "exit(cli.main(['doctor', 'app', '--json']))", status=None)
    trials = json.loads(done.stdout)["facts"]["trials"]
    assert [(one["component"], one.get("is_watched")) for one in trials if one["action"] == "import"] == [
        ("app", None)
    ]


def test_a_full_disk_leaves_the_programs_status(venv):
    done = venv.cli("watch", "--output", "/dev/full", "-c", "raise SystemExit(5)", status=5)
    assert "/dev/full could not be written: No space left" in done.stderr
