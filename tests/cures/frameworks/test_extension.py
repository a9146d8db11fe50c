"""docs/extensions.md: a PyTorch extension builds from wheels alone, with the command that `home` prints."""

import re
import subprocess

import pytest
import stacks
from run import CHECKOUT
from support import clean_environment

PAGE = (CHECKOUT / "docs/extensions.md").read_text()


@pytest.mark.torch_13
def test_a_cuda_extension_builds(new_venv, tmp_path):
    venv = new_venv(stacks.TORCH_13, "numpy", "setuptools")
    fix = venv.json("home", tmp_path / "home")["fix"]
    assert set(re.findall(r"nvidia-(?:cuda-nvcc|nvvm|cuda-crt)==(\d+\.\d+)", fix)) == {"13.2"}
    venv.type(fix)
    venv.uv("check")
    assert venv.json("home", tmp_path / "home")["missing"] == {}

    for name, language in (("setup.py", "python"), ("twice.cu", "cpp")):
        (tmp_path / name).write_text(re.search(rf"```{language}\n(.*?)```", PAGE, re.S)[1])
    env = clean_environment(PATH="/usr/bin:/bin", CUDA_HOME=tmp_path / "home", TORCH_CUDA_ARCH_LIST="8.0")
    command = [venv.python, "setup.py", "build_ext", "--inplace"]
    built = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    assert str(tmp_path / "home/bin/nvcc") in built.stdout
    (library,) = tmp_path.glob("twice.*.so")
    mapped = venv.mapped(f"import torch; torch.ops.load_library({str(library)!r}); torch.ops.demo.twice")
    assert mapped["libcudart.so.13"] == venv.site / "nvidia/cu13/lib/libcudart.so.13"
    (target,) = venv.json("needs", library)["targets"]
    assert target["cubins"] == [80]
