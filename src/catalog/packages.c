#include "catalog/packages.h"

#define TORCH                                                                                      \
    .names = "torch", .first = "torch_global_deps", .flags = IS_FRAMEWORK | PRELOADS_ON_FAILURE
#define XLA_LIBRARIES "cudart cublas cublasLt cufft cusolver cusparse cudnn"

/* XLA puts the names together as it runs, and only once it has a GPU. */
#define JAX                                                                                        \
    .names = "jax-cuda12-pjrt jax-cuda13-pjrt", .module = "jax", .opener = "xla_cuda_plugin",      \
    .opens = XLA_LIBRARIES, .may_open = "cupti nccl cuda"
/* Its provider is a plug-in, but the only reason to install this build. */
#define ONNX_RUNTIME                                                                               \
    .names = "onnxruntime-gpu", .opener = "onnxruntime_providers_cuda",                            \
    .may_open = "cudnn cufft nvrtc",                                                               \
    .optional_files = "onnxruntime_providers_tensorrt onnxruntime_providers_nv_tensorrt"

const PackageRow package_rows[] = {
    {TORCH, .versions = ">=2.10",
     .preloads = "cublasLt cublas cudnn nvrtc nvrtc-builtins cudart cupti cufft nvJitLink cusparse "
                 "cusparseLt cusolver nccl nvshmem_host cufile"},
    {TORCH, .versions = ">=2.6", .preloads = "nvrtc nvJitLink"},
    {TORCH},
    {.names = "tensorflow tensorflow-gpu tf-nightly",
     .flags = IS_FRAMEWORK,
     .opener = "tensorflow_framework",
     .opens = XLA_LIBRARIES,
     .may_open = "cupti nccl cuda",
     .major_file = "tensorflow/include/third_party/gpus/cuda/cuda_config.h",
     .major_marker = "#define TF_CUDA_VERSION"},
    {JAX, .versions = ">=0.6.2",
     .preloads =
         "cudart nvrtc cublas cublasLt nccl cupti cusparse cusolver cufft nvshmem_host cudnn"},
    {JAX, .versions = ">=0.4.29"},
    {JAX, .add_on = {"cudnn", 8}},
    {ONNX_RUNTIME, .versions = ">=1.21",
     .flags = LOADS_ON_REQUEST | PRELOADS_ON_REQUEST | DLLS_SEARCH_PATH},
    {ONNX_RUNTIME, .flags = LOADS_ON_REQUEST | DLLS_SEARCH_PATH},
    /* Its files name cuBLAS, but not that it cannot compute without it. */
    {.names = "ctranslate2",
     .flags = NAMES_ARE_IN_OPENER | ADDS_CUDA_PATH,
     .opener = "ctranslate2",
     .opens = "cublas",
     .may_open = "nccl cuda"},
    {.names = "cupy cupy-cuda*",
     .versions = ">=14",
     .flags = USES_A_FINDER | LINKS_ARE_OPTIONAL | COMPILES_KERNELS,
     .opens = "nvrtc"},
    {.names = "cupy cupy-cuda*",
     .flags = COMPILES_KERNELS | ADDS_CUDA_PATH,
     .optional_files = "cudnn nccl cutensor cusparselt"},
    /* These search from Python, which no binary shows. Before 0.9 no wheel is among the places. */
    {.names = "numba-cuda",
     .versions = "<0.9",
     .flags = READS_CUDA_HOME | COMPILES_KERNELS,
     .module = "numba.cuda",
     .opens = "nvvm",
     .may_open = "cuda"},
    {.names = "numba-cuda",
     .flags = USES_A_FINDER | COMPILES_KERNELS,
     .module = "numba.cuda",
     .opens = "nvvm",
     .may_open = "nvrtc nvJitLink cudart cuda"},
    {.names = "numba",
     .unless = "numba-cuda",
     .flags = READS_CUDA_HOME | WORKS_WITHOUT_CUDA,
     .module = "numba.cuda",
     .opens = "nvvm"},
    {.names = "cuda-core nvmath-python numba-cuda-mlir", .flags = USES_A_FINDER | COMPILES_KERNELS},
    {.names = "nvidia-nvcomp-cu* tensorrt-cu12-bindings tensorrt-cu13-bindings "
              "tensorrt-lean-cu12-bindings tensorrt-lean-cu13-bindings "
              "tensorrt-dispatch-cu12-bindings tensorrt-dispatch-cu13-bindings "
              "tensorrt-rtx-cu12-bindings tensorrt-rtx-cu13-bindings",
     .flags = PRELOADS_ITS_LINKS},
    /* Its short names are built in registers, so no string holds them, and the import opens none.
     */
    {.names = "paddlepaddle-gpu",
     .versions = "<3",
     .flags = OPENS_BARE_NAMES,
     .module = "paddle",
     .opener = "phi",
     .opens = "cudnn cublas",
     .may_open = "cublasLt curand cusolver cusparse cufft nvrtc cuda",
     .add_on = {"cudnn", 8},
     .major_file = "paddle/version/__init__.py",
     .major_marker = "cuda_version"},
    /* It names libcublas.so, but no file tells that this is only to compare its kernels with. */
    {.names = "triton pytorch-triton", .may_open = "cublas"},
    {.names = "pycuda", .flags = COMPILES_KERNELS},
};

const size_t package_row_count = COUNT_OF(package_rows);

const char frameworks_with_cpu_builds[] = "torch tensorflow tensorflow-cpu jaxlib";

const char toolkit_distribution[] = "cuda-toolkit";

const char own_distribution[] = "cuda-locater";

const char peer_distribution[] = "cuda-pathfinder";

const char hook_file[] = "cuda-pathfinder-enable.pth";
