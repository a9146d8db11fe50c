"""Which GPUs a package serves, with binaries that the real nvcc has just built."""

import pytest
from finder.cases.kits import distribution
from finder.cases.tree import File, build
from support import installed, run_command, run_python

SOURCES = {"host.cpp": "int count() { return 1; }", "kernel.cu": "__global__ void kernel() {}"}
SOURCES["host.cu"] = SOURCES["host.cpp"]
GPUS = [75, 80, 90, 120]
FOR_AMPERE = "-gencode=arch=compute_80,code=sm_80"


@pytest.mark.parametrize(
    ("source", "flags", "served"),
    [
        ("host.cpp", [], GPUS),
        ("host.cu", [FOR_AMPERE], GPUS),
        ("kernel.cu", [FOR_AMPERE], [80]),
        ("kernel.cu", [FOR_AMPERE, "-Xfatbin=-compress-all"], [80]),
    ],
)
def test_an_empty_cubin_neither_serves_a_gpu_nor_rules_one_out(tmp_path, source, flags, served):
    """The step that links adds one for nvcc's default GPU, which is sm_75."""
    wheels = installed("cu13") / "nvidia/cu13"
    (tmp_path / source).write_text(SOURCES[source])
    for words in ["-c", "-Xcompiler=-fPIC", *flags, source], ["-shared", f"-L{wheels}/lib", "built.o"]:
        output = "built.o" if "-c" in words else "built.so"
        run_command([wheels / "bin/nvcc", *words, "-o", output], env={"PATH": "/usr/bin:/bin"}, cwd=tmp_path)
    build(distribution("sp", "a", "1", File("a/_C.so", (tmp_path / "built.so").read_bytes())), tmp_path)
    code = f"""
        from cuda_pathfinder import CUDALocater
        locater = CUDALocater()
        [gpu for gpu in {GPUS} if not locater.check(packages=True, gpus=[gpu])], locater.packages()[0].cubins
    """
    found, cubins = run_python(code, path=[tmp_path / "sp"])
    assert found == served
    assert 75 in cubins
