"""Where a registry's packages depart from the names in a component's row.

tests/finder/catalog/check_names.py holds the rows for Linux on x86-64 against PyPI and conda-forge.
"""

from typing import Literal, NamedTuple

from ..facts import Kind, Setup
from ..rows import row_of
from ..versions import Version, allows

Registry = Literal["pypi", "conda", "system"]


class NameRow(NamedTuple):
    components: str | None  # None for all of the toolkit's.
    releases: str = ""  # Of CUDA.
    kinds: str = "lib bin include static bitcode"
    platforms: str = "x64-linux arm-linux windows"
    packages: str | None = None  # None if the registry has none.


_LINUX, _OFF_ARM_LINUX = "x64-linux arm-linux", "x64-linux windows"
_CUQUANTUM = "custatevec cutensornet cudensitymat cupauliprop custabilizer"
_MULTI_PROCESS = "cublasmp cufftmp cusolvermp"
_FOR_LINUX = f"nccl nvshmem cufile cuobjclient gds_tools cal matmul_heuristics {_MULTI_PROCESS} {_CUQUANTUM}"
_RAPIDS = (
    "rapids_logger rmm kvikio raft cudf cuvs nvforest cuml cugraph wholegraph ucx ucxx rapidsmpf "
    "cudf_streaming cuopt_client cuopt_mathopt cuopt_routing cuequivariance_ops"
)
_FOR_ARM = "cudla nvpl_fftw nvpl_blas nvpl_lapack nvpl_scalapack nvpl_rand nvpl_sparse nvpl_tensor"
_FROM_12 = f"{_MULTI_PROCESS} cudss mathdx cupauliprop custabilizer"
_IN_CUDATOOLKIT = "cudart cublas cufft cupti curand cusolver cusparse npp nvtx nvjpeg nvrtc nvvm"

# The first that fits counts.
_ROWS: dict[Registry, list[NameRow]] = {
    "pypi": [
        NameRow(f"{_FOR_LINUX} {_RAPIDS}", platforms="windows"),
        NameRow(f"{_RAPIDS} cutlass_dsl", "<12"),
        NameRow(_FOR_ARM, platforms=_OFF_ARM_LINUX),
        NameRow("cudla", "<13.2", platforms="arm-linux"),
        NameRow("opencl", platforms="arm-linux"),
        NameRow("cudnn nccl nvshmem", "<12", platforms="arm-linux"),
        NameRow(None, ">=12,<12.3", platforms="arm-linux"),
        NameRow(f"{_FROM_12} cusparselt nvcomp cal tensorrt_rtx", "<12"),
        NameRow("tensorrt", kinds="bin include"),
        NameRow("cal", ">=13"),
        NameRow("nccl", "<12", "bitcode"),
        NameRow("sanitizer", "<12.9", "bin"),
        NameRow("cuxxfilt", kinds="bin"),
        NameRow("tileiras", "<13.1", "bin"),
    ],
    "conda": [
        NameRow(_FOR_LINUX, platforms="windows"),
        NameRow(_FOR_ARM, platforms=_OFF_ARM_LINUX),
        NameRow(_IN_CUDATOOLKIT, "<12", "lib bitcode", packages="cudatoolkit"),
        NameRow("cudart", "<12", "static", packages="cudatoolkit"),
        NameRow(None, "<12"),
        NameRow(f"{_FROM_12} nvcomp nvshmem cudensitymat nvimgcodec nvjpeg2k nvtiff", "<12"),
        NameRow("nvvm crt", "<12.2", packages="cuda-nvcc-impl"),
        NameRow("nvvm", packages="cuda-nvvm-impl cuda-nvvm-tools"),
        NameRow("crt", platforms="windows", packages="cuda-crt-dev_win-64"),
        NameRow("crt", platforms="arm-linux", packages="cuda-crt-dev_linux-aarch64"),
        NameRow("crt", packages="cuda-crt-dev_linux-64"),
        NameRow("nvptxcompiler", "<12.9", packages="cuda-nvcc-impl"),
        NameRow("nvfatbin", "<12.4"),
        NameRow("nvprof nvvp", ">=13"),
        NameRow("tileiras cuobjclient", "<13.1"),
        NameRow("ctadvisor", "<13"),
        NameRow("nvml_dev", kinds="static", platforms=_LINUX),
        NameRow("opencl", kinds="include", packages="cuda-opencl-dev"),
        NameRow("nvshmem", kinds="static", packages="libnvshmem-static"),
        NameRow("cusparselt", kinds="include"),
        NameRow(
            f"cudnn nccl cutensor cusparselt cudss nvcomp mathdx opencl {_CUQUANTUM}",
            kinds="static bin bitcode",
            platforms=_LINUX,
        ),
    ],
    # NVIDIA's deb and rpm packages, less their -X-Y. The others are named as conda's are.
    "system": [
        NameRow("nvvm crt", "<12.2", packages="cuda-nvcc"),
        NameRow("nvvm", ">=13", packages="libnvvm"),
        NameRow("nvptxcompiler", ">=13", packages="libnvptxcompiler"),
        NameRow("ptxas nvptxcompiler", packages="cuda-nvcc"),
        NameRow("sanitizer", packages="cuda-sanitizer"),
        NameRow("nvtx", packages="cuda-nvtx"),
    ],
}


def name_row_for(
    setup: Setup, registry: Registry, component: str, kind: Kind, cuda: Version
) -> NameRow | None:
    """None if the component's own row holds. A major alone stands for its newest release."""
    release = f"{cuda[0]}.{cuda[1] if len(cuda) > 1 else 999}"
    linux = "arm-linux" if setup.is_arm else "x64-linux"
    platform = "windows" if setup.is_windows else linux
    is_toolkit = row_of(setup, component).is_toolkit
    for row in _ROWS[registry]:
        is_named = is_toolkit if row.components is None else component in row.components.split()
        is_for_here = kind in row.kinds.split() and platform in row.platforms.split()
        if is_named and is_for_here and allows(row.releases, release):
            return row
    return None
