"""The names that `cuda.pathfinder` takes for libraries, and the component that answers each."""

import sys

from ._files import CUQUANTUM, on_this_platform, owned_by, their_own

_TOOLKIT_LIBRARIES = {
    **their_own("cudart nvfatbin nvJitLink nvrtc nvvm"),
    **owned_by("cublas", "cublas cublasLt"),
    **owned_by("cufft", "cufft cufftw"),
    "curand": "curand",
    **owned_by("cusolver", "cusolver cusolverMg"),
    "cusparse": "cusparse",
    **owned_by("npp", "nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps"),
    "nvblas": "cublas",
    **their_own("nvjpeg cupti cudla cufile"),
}

KNOWN_LIBRARIES = {
    **_TOOLKIT_LIBRARIES,
    **their_own(f"cublasmp cudnn cudss cufftMp cusolverMp cusparseLt mathdx nccl nvpl_fftw {CUQUANTUM}"),
    **owned_by("cutensor", "cutensor cutensorMg cutensorMp"),
    "nvshmem_host": "nvshmem",
    **owned_by("driver", "cuda nvcudla"),
    "nvml": "nvml",
}
LIBRARIES = on_this_platform(
    KNOWN_LIBRARIES,
    f"cublasmp cufftMp cufile cusolverMp cutensorMp nccl nvcudla nvpl_fftw nvshmem_host {CUQUANTUM}"
    + ("" if "ARM64" in sys.version else " cudla"),
)
# Their files go by another name on one platform or the other.
MAIN_LIBRARIES = ("cuda", "nvml")

SUPPORTED_NVIDIA_LIBNAMES = tuple(name for name in _TOOLKIT_LIBRARIES if name in LIBRARIES)
