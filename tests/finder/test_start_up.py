"""What import and the first answer cost, in counts that do not depend on the machine's speed."""

import re
import shutil
import sys

import pytest
from support import installed, require, run_command
from support.child import package_parent

FIRST_ANSWER = """
from cuda_pathfinder import CUDALocater
locater = CUDALocater()
answer = locater.cccl.include + locater.cudart.include
"""


def run_bare(code, site, before=(), **env):
    """With no site module, so that nothing is imported already."""
    path = [str(site), str(package_parent())]
    program = f"import sys\nsys.path[:1] = {path!r}\n{code}"
    return run_command([*before, sys.executable, "-S", "-c", program], env=env)


def test_it_imports_the_package_and_the_extension_alone():
    site = installed("cu13")
    code = f"known = set(sys.modules)\n{FIRST_ANSWER}\nprint(*sorted(set(sys.modules) - known), *answer)"
    assert run_bare(code, site).stdout.split() == [
        "cuda_pathfinder",
        "cuda_pathfinder._core",
        str(site / "nvidia/cu13/include/cccl"),
        str(site / "nvidia/cu13/include"),
    ]


def file_calls(code, site, log, **env):
    """The calls that name a path, less those that resolve one, whose number is its depth."""
    require(shutil.which("strace"), "strace")
    marked = f"import cuda_pathfinder, posix\nposix.access('start', 0)\n{code}\nposix.access('end', 0)"
    run_bare(marked, site, [shutil.which("strace"), "-f", "-e", "trace=%file", "-o", log], **env)
    lines = log.read_text().partition('"start"')[2].partition('"end"')[0].splitlines()[1:-1]
    return [line for line in lines if "readlink" not in line and ', "",' not in line]


@pytest.mark.skipif(sys.platform != "linux", reason="strace is for Linux")
@pytest.mark.parametrize(("wheels", "bound"), [("cu13", 30), ("cu12", 45)])
def test_the_first_answer_from_wheels_takes_few_calls(tmp_path, wheels, bound):
    calls = file_calls(FIRST_ANSWER, installed(wheels), tmp_path / "log")
    assert any("cuda_runtime.h" in call for call in calls)
    assert [call for call in calls if re.search("RECORD|ld.so.cache|lib-dynload", call)] == []
    assert len(calls) <= bound, "\n".join(calls)


@pytest.mark.skipif(sys.platform != "linux", reason="strace is for Linux")
def test_asking_again_takes_none(tmp_path):
    once = f"{FIRST_ANSWER}\nlocater.include_dirs('cudart'), locater.nvrtc.locate()"
    again = f"{once}\nlocater.cccl.include, locater.include_dirs('cudart'), locater.nvrtc.locate()"
    first, second = (file_calls(code, installed("cu13"), tmp_path / "log") for code in (once, again))
    assert len(second) == len(first) > 0


def test_the_submodules_are_imported_when_first_named(tmp_path):
    code = """
import cuda_pathfinder as package
print(package.driver.__name__, package.compat.__name__, package.testing.__name__, hasattr(package, "other"))
"""
    names = [f"cuda_pathfinder.{name}" for name in ("driver", "compat", "testing")]
    assert run_bare(code, tmp_path).stdout.split() == [*names, "False"]


def test_sources_without_the_extension_say_what_to_do(tmp_path):
    (tmp_path / "cuda_pathfinder").mkdir()
    shutil.copy(package_parent() / "cuda_pathfinder/__init__.py", tmp_path / "cuda_pathfinder")
    code = "try:\n    import cuda_pathfinder\nexcept ModuleNotFoundError as error:\n    print(error)"
    said = run_bare(code, tmp_path).stdout
    assert said.startswith(f"{tmp_path / 'cuda_pathfinder'} has no compiled extension")
    assert "another folder" in said
