"""`toolkit-needed`, for packages that compile as they run."""

import pytest
from finder.cases.case import Case, Problems, Reported
from finder.cases.kits import COMPILER, distribution, linking, toolkit, wheels
from finder.cases.runner import case_test
from finder.cases.tree import File, Library, build, program

from .compilers import FINDS_HOME, LINKS_DRIVER, jit, like_pycuda, like_tensorflow, like_triton
from .conftest import examined
from .test_package_problems import torch

GCC = program("bin/gcc")
WHEELS = wheels("sp", "13.0", *COMPILER)
DEFAULT = toolkit("usr/local/cuda", "13.0")
ON_TORCH = [jit(requires=["torch"]), torch("12.4")]
ENABLE = "-m cuda_pathfinder enable"


def case(name, tree, *phrases, fix="", gcc=GCC, **variables):
    reported = [Reported("toolkit-needed", *phrases, severity="warning", fix=fix)] if phrases else []
    expect = {"[p for p in check(packages=True) if p.code == 'toolkit-needed']": Problems(*reported)}
    return Case(name, [tree, gcc], expect, {"PATH": "@/bin", **variables}, sys_path=["@/sp"])


CASES = [
    case("no nvcc at all", [jit()], "jit/ops/builder.py", "no nvcc", fix="nvidia-cuda-nvcc"),
    case("nvcc's wheel", [jit(), WHEELS], "@/sp/nvidia/cu13/bin/nvcc", fix=ENABLE),
    case("the usual toolkit", [jit(), DEFAULT]),
    case("on CUDA_HOME", [jit(), toolkit("ctk", "12.4")], CUDA_HOME="@/ctk"),
    case("on CUDA_PATH", [jit(), toolkit("ctk", "12.4")], CUDA_PATH="@/ctk"),
    case("on PATH", [jit(), toolkit("ctk", "12.4")], PATH="@/bin:@/ctk/bin"),
    case(
        "on PATH, where it does not look",
        [jit(builder="import os; NVCC = os.environ['CUDA_HOME'] + '/bin/nvcc'"), toolkit("ctk", "12.4")],
        "CUDA_HOME is not set",
        fix="export CUDA_HOME=",
        PATH="@/bin:@/ctk/bin",
    ),
    case(
        "a CUDA_HOME with no nvcc",
        [jit(), WHEELS, toolkit("ctk", "13.0", "cudart")],
        "only under CUDA_HOME",
        fix="unset CUDA_HOME && ",
        CUDA_HOME="@/ctk",
    ),
    case(
        "nvcc for 13 beside torch for 12",
        [ON_TORCH, DEFAULT, toolkit("usr/local/cuda-12.4", "12.4")],
        "for CUDA 13, while torch is for CUDA 12",
        fix="export CUDA_HOME=",
    ),
    case("no wheel has nvcc for 12", [ON_TORCH, DEFAULT], "for CUDA 13", fix="cuda-nvcc cuda-version=12"),
    case(
        "beside torch for the CPU",
        [jit(requires=["torch"]), distribution("sp", "torch", "2.5.1+cpu", "torch/lib/libtorch_cpu.so")],
    ),
    case("it finds the wheel itself", [jit(builder=FINDS_HOME + "WHEEL = 'nvidia-cuda-nvcc'"), WHEELS]),
    case("CUDA source alone", [jit(builder="import os; os.environ.get('CUDA_HOME')")]),
    case(
        "nvcc only for a bug report",
        [jit("sp", File("jit/collect_env.py", FINDS_HOME), File("jit/tests/t.py", FINDS_HOME), builder="")],
    ),
    case(
        "it has NVRTC for that",
        [
            WHEELS,
            jit("sp", Library("jit/_C.so", needed=["libnvrtc.so.13"], run_path="$ORIGIN/../nvidia/cu13/lib")),
        ],
    ),
    case("words with no CUDA source", [distribution("sp", "tool", "1.0", File("tool/build.py", FINDS_HOME))]),
    case("it looks only on PATH", [like_pycuda("sp", LINKS_DRIVER), DEFAULT], "no nvcc on PATH", fix=ENABLE),
    case("nvcc with no gcc", [jit(), DEFAULT], "no gcc", gcc=program("bin/clang")),
    case("C for the driver, and no compiler", [like_triton("sp")], "no gcc", fix="install gcc", gcc=[]),
    case("C for the driver, and clang", [like_triton("sp")], gcc=program("bin/clang")),
    case("C for the driver, and CC", [like_triton("sp")], gcc=[], CC="zig cc"),
]

test_case = case_test(CASES)


def needed(venv, *words, **variables):
    problems = venv.json("doctor", *words, status=None, **variables)["problems"]
    return [(p["code"], p["severity"]) for p in problems if p["code"] in ("toolkit-needed", "import-failed")]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("", [("toolkit-needed", "warning")]),
        ("from .ops import builder; builder.nvcc()", [("toolkit-needed", "error")]),
        ("import absent", [("import-failed", "error"), ("toolkit-needed", "warning")]),
    ],
)
def test_it_is_an_error_only_if_it_was_seen_to_fail(venv, start, expected):
    build(jit(".", start=start), venv.site)
    assert needed(venv, "jit", CC="cc") == expected


@pytest.mark.parametrize("targets", [[], ["jit"]])
@pytest.mark.parametrize("variables", [{}, {"CUDA_HOME": "usr/local/cuda"}])
def test_a_broken_nvcc_counts_for_a_package_that_runs_it(empty, tmp_path, targets, variables):
    for_torch = distribution(".", "other", "1", requires=["nvidia-cuda-runtime"])
    build(
        [jit("."), for_torch, wheels(".", "13.0", "cudart"), linking("plain", "libcudart.so.13", site=".")],
        empty.site,
    )
    build([DEFAULT, GCC], tmp_path)
    (tmp_path / "usr/local/cuda/bin/nvcc").write_text("#!/bin/sh\necho its own words; exit 1\n")
    empty.env |= {name: tmp_path / folder for name, folder in variables.items()}
    empty.env |= {"CUDA_PATHFINDER_SYSROOT": tmp_path, "PATH": tmp_path / "bin"}
    assert "its own words" in examined(empty, *targets)["warning compile-failed"]["message"]
    assert "warning compile-failed" not in examined(empty, "plain")


@pytest.mark.parametrize(
    ("constant", "folder", "flags", "is_found"),
    [
        ("/usr/local/cuda-11.8", "usr/local/cuda-11.8", "", True),
        ("/usr/local/cuda-11.2", "usr/local/cuda-11.8", "", False),
        ("/../nvidia/cuda_nvcc", "{site}/nvidia/cuda_nvcc", "", True),
        ("/../nvidia/cuda_nvcc", "{prefix}", "", False),
        ("../nvidia/cuda_nvcc\\0../../../../..", "{prefix}", "", True),
        ("/usr/local/cuda-11.8", "my data", '--a --xla_gpu_cuda_data_dir="{root}/my data" --b', True),
    ],
)
def test_where_xla_looks_for_libdevice(venv, tmp_path, constant, folder, flags, is_found):
    places = {"site": venv.site, "prefix": venv.folder, "root": tmp_path}
    build(like_tensorflow(".", tmp_path, 11, constant), venv.site)
    build(["nvvm/libdevice/libdevice.10.bc"], tmp_path / folder.format(**places))
    found = needed(venv, "tensorflow", XLA_FLAGS=flags.format(**places), CUDA_PATHFINDER_SYSROOT=tmp_path)
    assert found == [("toolkit-needed", "warning")] * (not is_found)
