/* tests/catalog/check_names.py holds the rows for Linux on x86-64 against PyPI and conda-forge. */
#include "catalog/offers.h"

#include "catalog/kind_bits.h"

#include "base/bounds.h"
#include "os/os.h"

enum {

    X64_LINUX = 1,
    ARM_LINUX = 2,
    WINDOWS = 4,
    LINUX = X64_LINUX | ARM_LINUX,
    ANYWHERE = LINUX | WINDOWS,
    OFF_ARM_LINUX = ANYWHERE & ~ARM_LINUX
};

#define CUQUANTUM "custatevec cutensornet cudensitymat cupauliprop custabilizer"
#define FOR_LINUX                                                                                  \
    "nccl nvshmem cufile cuobjclient gds_tools cal matmul_heuristics cublasmp cufftmp "            \
    "cusolvermp " CUQUANTUM
#define RAPIDS                                                                                     \
    "rapids_logger rmm kvikio raft cudf cuvs nvforest cuml cugraph wholegraph ucx ucxx rapidsmpf " \
    "cudf_streaming cuopt_client cuopt_mathopt cuopt_routing cuequivariance_ops"
#define FOR_ARM                                                                                    \
    "cudla nvpl_fftw nvpl_blas nvpl_lapack nvpl_scalapack nvpl_rand nvpl_sparse nvpl_tensor"
#define FROM_12 "cublasmp cufftmp cusolvermp cudss mathdx cupauliprop custabilizer"

/* The first that fits counts. */
static const OfferRow offer_rows[] = {
    {REGISTRY_PYPI, WINDOWS, FOR_LINUX, ALL_KINDS, NULL, NULL},
    {REGISTRY_PYPI, WINDOWS, RAPIDS, ALL_KINDS, NULL, NULL},
    {REGISTRY_PYPI, ANYWHERE, RAPIDS " cutlass_dsl", ALL_KINDS, "<12", NULL},
    {REGISTRY_PYPI, OFF_ARM_LINUX, FOR_ARM, ALL_KINDS, NULL, NULL},
    {REGISTRY_PYPI, ARM_LINUX, "cudla", ALL_KINDS, "<13.2", NULL},
    {REGISTRY_PYPI, ARM_LINUX, "opencl", ALL_KINDS, NULL, NULL},
    {REGISTRY_PYPI, ARM_LINUX, "cudnn nccl nvshmem", ALL_KINDS, "<12", NULL},
    {REGISTRY_PYPI, ARM_LINUX, NULL, ALL_KINDS, ">=12,<12.3", NULL},
    {REGISTRY_PYPI, ANYWHERE, FROM_12 " cusparselt nvcomp", ALL_KINDS, "<12", NULL},
    {REGISTRY_PYPI, ANYWHERE, "tensorrt", BIN | INCLUDE, NULL, NULL},
    {REGISTRY_PYPI, ANYWHERE, "cal tensorrt_rtx", ALL_KINDS, "<12", NULL},
    {REGISTRY_PYPI, ANYWHERE, "cal", ALL_KINDS, ">=13", NULL},
    {REGISTRY_PYPI, ANYWHERE, "nccl", BITCODE, "<12", NULL},
    {REGISTRY_PYPI, ANYWHERE, "sanitizer", BIN, "<12.9", NULL},
    {REGISTRY_PYPI, ANYWHERE, "cuxxfilt", BIN, NULL, NULL},
    {REGISTRY_PYPI, ANYWHERE, "tileiras", BIN, "<13.1", NULL},

    {REGISTRY_CONDA, WINDOWS, FOR_LINUX, ALL_KINDS, NULL, NULL},
    {REGISTRY_CONDA, OFF_ARM_LINUX, FOR_ARM, ALL_KINDS, NULL, NULL},
    {REGISTRY_CONDA, ANYWHERE,
     "cudart cublas cufft cupti curand cusolver cusparse npp nvtx nvjpeg nvrtc nvvm", LIB | BITCODE,
     "<12", "cudatoolkit"},
    {REGISTRY_CONDA, ANYWHERE, "cudart", STATIC, "<12", "cudatoolkit"},
    {REGISTRY_CONDA, ANYWHERE, NULL, ALL_KINDS, "<12", NULL},
    {REGISTRY_CONDA, ANYWHERE, FROM_12 " nvcomp nvshmem cudensitymat", ALL_KINDS, "<12", NULL},
    {REGISTRY_CONDA, ANYWHERE, "nvvm crt", ALL_KINDS, "<12.2", "cuda-nvcc-impl"},
    {REGISTRY_CONDA, ANYWHERE, "nvvm", ALL_KINDS, NULL, "cuda-nvvm-impl cuda-nvvm-tools"},
    {REGISTRY_CONDA, WINDOWS, "crt", ALL_KINDS, NULL, "cuda-crt-dev_win-64"},
    {REGISTRY_CONDA, ARM_LINUX, "crt", ALL_KINDS, NULL, "cuda-crt-dev_linux-aarch64"},
    {REGISTRY_CONDA, ANYWHERE, "crt", ALL_KINDS, NULL, "cuda-crt-dev_linux-64"},
    {REGISTRY_CONDA, ANYWHERE, "nvptxcompiler", ALL_KINDS, "<12.9", "cuda-nvcc-impl"},
    {REGISTRY_CONDA, ANYWHERE, "nvfatbin", ALL_KINDS, "<12.4", NULL},
    {REGISTRY_CONDA, ANYWHERE, "nvprof nvvp", ALL_KINDS, ">=13", NULL},
    {REGISTRY_CONDA, ANYWHERE, "tileiras cuobjclient", ALL_KINDS, "<13.1", NULL},
    {REGISTRY_CONDA, ANYWHERE, "ctadvisor", ALL_KINDS, "<13", NULL},
    {REGISTRY_CONDA, ANYWHERE, "nvimgcodec nvjpeg2k nvtiff", ALL_KINDS, "<12", NULL},
    {REGISTRY_CONDA, LINUX, "nvml_dev", STATIC, NULL, NULL},
    {REGISTRY_CONDA, ANYWHERE, "opencl", INCLUDE, NULL, "cuda-opencl-dev"},
    {REGISTRY_CONDA, ANYWHERE, "nvshmem", STATIC, NULL, "libnvshmem-static"},
    {REGISTRY_CONDA, ANYWHERE, "cusparselt", INCLUDE, NULL, NULL},
    {REGISTRY_CONDA, LINUX, "cudnn nccl cutensor cusparselt cudss nvcomp mathdx opencl " CUQUANTUM,
     STATIC | BIN | BITCODE, NULL, NULL},

    /* NVIDIA's deb and rpm packages, less their -X-Y. The others are named as conda's are. */
    {REGISTRY_SYSTEM, ANYWHERE, "nvvm crt", ALL_KINDS, "<12.2", "cuda-nvcc"},
    {REGISTRY_SYSTEM, ANYWHERE, "nvvm", ALL_KINDS, ">=13", "libnvvm"},
    {REGISTRY_SYSTEM, ANYWHERE, "nvptxcompiler", ALL_KINDS, ">=13", "libnvptxcompiler"},
    {REGISTRY_SYSTEM, ANYWHERE, "ptxas nvptxcompiler", ALL_KINDS, NULL, "cuda-nvcc"},
    {REGISTRY_SYSTEM, ANYWHERE, "sanitizer", ALL_KINDS, NULL, "cuda-sanitizer"},
    {REGISTRY_SYSTEM, ANYWHERE, "nvtx", ALL_KINDS, NULL, "cuda-nvtx"},
};

const OfferRow *offer_for(Arena *arena, Registry registry, const Component *component, Kind kind,
                          Version cuda) {
    enum {
        HIGHEST_MINOR = 999
    };
    Version release = {2, {cuda.part[0], cuda.count > 1 ? cuda.part[1] : HIGHEST_MINOR}};
    unsigned which_linux = os_cpu == CPU_ARM64 ? ARM_LINUX : X64_LINUX;
    unsigned here = os_family == OS_WINDOWS ? WINDOWS : which_linux;
    for (size_t i = 0; i < COUNT_OF(offer_rows); i++) {
        const OfferRow *row = &offer_rows[i];
        List bounds = {0};
        if (row->registry == registry && row->where & here && row->kinds & KIND_BIT(kind) &&
            (row->components ? text_has_word(row->components, component->name)
                             : component_is(component, TOOLKIT)) &&
            bounds_parse(arena, row->releases, &bounds) && bounds_allow(bounds, release))
            return row;
    }
    return NULL;
}
