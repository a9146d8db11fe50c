"""What would be published installs and runs, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from builds import Target, glibc_2_28, linux_python, unpack
from run import CHECKOUT, copy_build_inputs, shared_build_variables
from support import installed
from support.packages import uv
from uv import find_uv_bin


def succeed(*command, **variables):
    """With the user's own variables, which may name a registry."""
    env = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tool(tools, *words, **variables):
    return succeed(linux_python("3.12"), "-m", *words, PYTHONPATH=installed(tools), **variables)


@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_a_manylinux_wheel_works_under_glibc_2_28(processor, request, tmp_path):
    is_arm, root = processor == "aarch64", glibc_2_28(processor)
    built = request.getfixturevalue("arm_wheel" if is_arm else "abi3_wheel")
    path = f"{installed('patchelf')}/bin{os.pathsep}{os.environ['PATH']}"
    tool("wheel-tools", "auditwheel", "repair", "--plat", "auto", "-w", tmp_path / "out", built, PATH=path)
    (wheel,) = (tmp_path / "out").iterdir()
    # pip for RHEL 8 takes it, with no compiler.
    target = ["--python-platform", f"{processor}-manylinux_2_28", "--target", tmp_path / "site"]
    uv("pip", "install", "--python", sys.executable, *target, wheel)

    (loader,) = root.glob("lib64/ld-2.28.so")
    python = installed("arm-3.12") / "bin/python3.12" if is_arm else linux_python("3.12").resolve()
    # NVRTC needs a libstdc++, and the machine's own is for a newer glibc.
    folders = f"{root}/lib64:{root.parents[1]}/lib"
    emulator = [request.getfixturevalue("qemu")] if is_arm else []
    start = [*emulator, loader, "--library-path", folders, python]
    code = """
        import os
        from cuda_pathfinder import CUDALocater
        os.confstr("CS_GNU_LIBC_VERSION"), ".entry twice" in compile_kernel(CUDALocater().nvrtc.load().cdll)
    """
    site = installed("arm-nvrtc" if is_arm else "cu13")
    assert Target(start, unpack(wheel, tmp_path / "package")).run(code, path=[site]) == ["glibc 2.28", True]


@pytest.fixture(scope="module")
def sources(abi3_wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    copy_build_inputs(folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Sources"]):
        succeed(*git, *words)
    out = tmp_path_factory.mktemp("sdist")
    uv("build", "--sdist", "--python", sys.executable, "--out-dir", out, folder)
    return {"wheel": abi3_wheel, "sdist": next(out.glob("*.tar.gz")), "git": f"git+{folder.as_uri()}"}


def test_twine_accepts_them(sources):
    report = tool(
        "publishing-tools", "twine", "--no-color", "check", "--strict", sources["wheel"], sources["sdist"]
    )
    assert report.count("PASSED") == 2


# A build from the sources is slow, so those are not tried with every installer.
@pytest.mark.parametrize(
    ("source", "installer"),
    [("wheel", "pip"), ("wheel", "uvx"), ("wheel", "pipx"), ("sdist", "pip"), ("git", "uvx")],
)
def test_doctor_examines_another_environment(sources, source, installer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in shared_build_variables().items():
        monkeypatch.setenv(name, value)
    uv("venv", "--python", sys.executable, ".venv")
    site = next(Path(".venv").resolve().glob("lib/python*/site-packages"))
    shutil.copytree(installed("nvrtc13+cccl"), site, copy_function=os.symlink, dirs_exist_ok=True)
    words = ["cuda-pathfinder", "doctor", "--python", ".venv", "--json"]
    hidden = {"CUDA_PATHFINDER_SOURCES": "wheel"}
    if installer == "pip":
        uv("venv", "--python", sys.executable, "own")
        succeed(sys.executable, "-m", "pip", "--python", "own/bin/python", "install", sources[source])
        report = succeed("own/bin/cuda-pathfinder", *words[1:], **hidden)
    elif installer == "uvx":
        uvx = Path(find_uv_bin()).with_name("uvx")
        report = succeed(uvx, "--python", sys.executable, "--from", sources[source], *words, **hidden)
    else:
        options = ["--python", sys.executable, "--spec", sources[source]]
        report = tool(
            "publishing-tools", "pipx", "run", *options, *words, PIPX_HOME=tmp_path / "pipx", **hidden
        )
    trials = json.loads(report)["trials"]
    assert str(site / "nvidia/cu13/lib/libnvrtc.so.13") in [trial["detail"] for trial in trials]


def test_actionlint_accepts_the_workflow(tmp_path):
    actionlint, workflow = (
        installed("actionlint") / "bin/actionlint",
        CHECKOUT / ".github/workflows/wheels.yml",
    )
    succeed(actionlint, workflow)
    (tmp_path / "bad.yml").write_text(workflow.read_text().replace("matrix.runner", "matrix.absent"))
    assert subprocess.run([actionlint, tmp_path / "bad.yml"], capture_output=True).returncode == 1
