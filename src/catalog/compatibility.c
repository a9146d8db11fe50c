#include "catalog/compatibility.h"

#define PARTS_OF(prefix) prefix "MAJOR " prefix "MINOR " prefix "PATCH " prefix "BUILD"

const HeaderVersionRow header_version_rows[] = {
    {"cudart", "cuda.h", "CUDA_VERSION", {1000, 10}},
    {"cudart", "cuda_runtime_api.h", "CUDART_VERSION", {1000, 10}},
    {"cccl", "cuda/std/__cccl/version.h", "CCCL_VERSION", {1000000, 1000, 1}},
    {"cccl", "cub/version.cuh", "CUB_VERSION", {100000, 100, 1}},
    {"cublas", "cublas_api.h", PARTS_OF("CUBLAS_VER_"), {0}},
    {"cufft", "cufft.h", PARTS_OF("CUFFT_VER_"), {0}},
    {"curand", "curand.h", PARTS_OF("CURAND_VER_"), {0}},
    {"cusolver", "cusolver_common.h", PARTS_OF("CUSOLVER_VER_"), {0}},
    {"cusparse", "cusparse.h", PARTS_OF("CUSPARSE_VER_"), {0}},
    {"npp", "npp.h", PARTS_OF("NPP_VER_"), {0}},
    {"nvjpeg", "nvjpeg.h", PARTS_OF("NVJPEG_VER_"), {0}},
    {"cudnn", "cudnn_version.h", "CUDNN_MAJOR CUDNN_MINOR CUDNN_PATCHLEVEL", {0}},
    {"cudnn_frontend",
     "cudnn_frontend_version.h",
     "CUDNN_FRONTEND_MAJOR_VERSION CUDNN_FRONTEND_MINOR_VERSION CUDNN_FRONTEND_PATCH_VERSION",
     {0}},
    {"nccl", "nccl.h", PARTS_OF("NCCL_"), {0}},
    {"nvcomp", "nvcomp/version.h", PARTS_OF("NVCOMP_VER_"), {0}},
    {"cutensor", "cutensor.h", PARTS_OF("CUTENSOR_"), {0}},
    {"cusparselt", "cusparseLt.h", PARTS_OF("CUSPARSELT_VER_"), {0}},
    {"cudss", "cudss.h", PARTS_OF("CUDSS_VERSION_"), {0}},
    {"cutlass", "cutlass/version.h", PARTS_OF("CUTLASS_"), {0}},
    {"custatevec", "custatevec.h", PARTS_OF("CUSTATEVEC_VER_"), {0}},
    {"tensorrt", "NvInferVersion.h", PARTS_OF("NV_TENSORRT_"), {0}},
    {"nvjpeg2k", "nvjpeg2k_version.h", PARTS_OF("NVJPEG2K_VER_"), {0}},
    {"nvtiff", "nvtiff_version.h", PARTS_OF("NVTIFF_VER_"), {0}},
    {"nvimgcodec", "nvimgcodec_version.h", PARTS_OF("NVIMGCODEC_VER_"), {0}},
    {"cutensornet", "cutensornet.h", PARTS_OF("CUTENSORNET_"), {0}},
};

const size_t header_version_row_count = COUNT_OF(header_version_rows);

const BuiltForRow built_for_rows[] = {
    {"cuda_bindings-", NULL, NULL},
    {"cupy_cuda", NULL, NULL},
    {"jax_cuda", NULL, NULL},
    {"torch-", "torch/version.py", "cuda"},
    {"torch.egg-info", "torch/version.py", "cuda"},
};

const size_t built_for_row_count = COUNT_OF(built_for_rows);

const char conda_release_packages[] = "cuda-version cudatoolkit";

const char driver_soname[] = "libcuda.so.1";

const char toolkit_variables[] = "CUDA_PATH CUDA_HOME CUDA_ROOT CUDAToolkit_ROOT NVHPC_ROOT "
                                 "EBROOTCUDA CUDATOOLKIT_HOME CRAY_CUDATOOLKIT_DIR";

const FileRole compilers[COMPILER_COUNT] = {{"nvrtc", KIND_LIB}, {"nvcc", KIND_BIN}};

#define LINKER_KEEPS_UP "linker-too-old", true, {"nvjitlink", KIND_LIB}, false

const PairRow pair_rows[] = {
    {LINKER_KEEPS_UP, {"nvrtc", KIND_LIB}, HARM_NEWER_CODE, false},
    {LINKER_KEEPS_UP, {"nvvm", KIND_LIB}, HARM_NEWER_CODE, false},
    {LINKER_KEEPS_UP, {"cudart", KIND_STATIC}, HARM_NEWER_DEVICE_LIBRARY, false},
    {"assembler-too-old",
     true,
     {"ptxas", KIND_BIN},
     false,
     {"nvvm", KIND_LIB},
     HARM_NEWER_PTX,
     true},
    {"headers-mismatch",
     false,
     {"cudart", KIND_INCLUDE},
     true,
     {"nvrtc", KIND_LIB},
     HARM_HEADERS,
     false},
    {"bitcode-mismatch",
     false,
     {"nvvm", KIND_BITCODE},
     true,
     {"nvvm", KIND_LIB},
     HARM_BITCODE,
     false},
};

const size_t pair_row_count = COUNT_OF(pair_rows);

const BuildRow build_rows[] = {
    {{"nvcc", KIND_BIN}, ANY_RELEASE},     {{"ptxas", KIND_BIN}, SAME_AS_NVCC},
    {{"nvvm", KIND_BIN}, SAME_AS_NVCC},    {{"nvvm", KIND_BITCODE}, SAME_AS_NVCC},
    {{"cudart", KIND_LIB}, ANY_RELEASE},   {{"cudart", KIND_INCLUDE}, ANY_RELEASE},
    {{"cudart", KIND_STATIC}, NO_NEWER},   {{"crt", KIND_INCLUDE}, SAME_AS_NVCC},
    {{"cccl", KIND_INCLUDE}, ANY_RELEASE},
};

const size_t build_row_count = COUNT_OF(build_rows);

#define RELEASE(major, minor)                                                                      \
    {                                                                                              \
        2, {                                                                                       \
            major, minor                                                                           \
        }                                                                                          \
    }

/* Drivers are from the toolkit's release notes, and versions from the pins of cuda-toolkit on PyPI.
 */
static const ReleaseRow release_rows[] = {
    {RELEASE(11, 0), 450, NULL, NULL},         {RELEASE(11, 1), 455, NULL, NULL},
    {RELEASE(11, 2), 460, NULL, NULL},         {RELEASE(11, 3), 465, NULL, NULL},
    {RELEASE(11, 4), 470, NULL, NULL},         {RELEASE(11, 5), 495, NULL, NULL},
    {RELEASE(11, 6), 510, NULL, NULL},         {RELEASE(11, 7), 515, NULL, NULL},
    {RELEASE(11, 8), 520, NULL, NULL},         {RELEASE(12, 0), 525, "12.0.2", "11.4.4"},
    {RELEASE(12, 1), 530, "12.1.1", "11.5"},   {RELEASE(12, 2), 535, "12.1.3", "11.5.3"},
    {RELEASE(12, 3), 545, "12.3", "11.6"},     {RELEASE(12, 4), 550, "12.4", "11.6.2"},
    {RELEASE(12, 5), 555, "12.5.2", "11.6.4"}, {RELEASE(12, 6), 560, "12.5.7", "11.7.2"},
    {RELEASE(12, 7), 565, NULL, NULL},         {RELEASE(12, 8), 570, "12.5.9", "11.7.4"},
    {RELEASE(12, 9), 575, NULL, NULL},         {RELEASE(13, 0), 580, "12.7", "12.0.7"},
    {RELEASE(13, 1), 590, "12.7.9", "12.1"},   {RELEASE(13, 2), 595, "12.8", "12.2.2"},
    {RELEASE(13, 3), 610, "12.8.6", "12.3"},   {RELEASE(13, 4), 0, "12.9", "12.4"},
};

const ReleaseRow *release_row(Version release) {
    for (size_t i = 0; release.count == 2 && i < COUNT_OF(release_rows); i++)
        if (version_compare(release_rows[i].release, release) == 0)
            return &release_rows[i];
    return NULL;
}

Version release_of_driver(Version driver) {
    Version release = version_from(OLDEST_MAJOR - 1);
    int newest = 0;
    for (size_t i = 0; i < COUNT_OF(release_rows) && release_rows[i].driver; i++) {
        newest = release_rows[i].driver;
        if (newest <= driver.part[0])
            release = release_rows[i].release;
    }
    return driver.count && driver.part[0] <= newest ? release : (Version){0};
}

int lowest_driver(int cuda_major) {
    int lowest = 0;
    for (size_t i = 0; i < COUNT_OF(release_rows); i++)
        if (release_rows[i].release.part[0] <= cuda_major && !release_rows[i].release.part[1])
            lowest = release_rows[i].driver;
    return lowest;
}

static const ArchitectureRow architecture_rows[] = {
    {30, RELEASE(10, 0), 10}, {32, RELEASE(10, 0), 10}, {35, RELEASE(11, 0), 11},
    {37, RELEASE(11, 0), 11}, {50, RELEASE(11, 0), 12}, {52, RELEASE(11, 0), 12},
    {53, RELEASE(11, 0), 12}, {60, RELEASE(11, 0), 12}, {61, RELEASE(11, 0), 12},
    {62, RELEASE(11, 0), 12}, {70, RELEASE(11, 0), 12}, {72, RELEASE(11, 0), 12},
    {75, RELEASE(11, 0), 0},  {80, RELEASE(11, 0), 0},  {86, RELEASE(11, 1), 0},
    {87, RELEASE(11, 4), 0},  {88, RELEASE(13, 0), 0},  {89, RELEASE(11, 8), 0},
    {90, RELEASE(11, 8), 0},  {100, RELEASE(12, 8), 0}, {101, RELEASE(12, 8), 12},
    {103, RELEASE(12, 9), 0}, {110, RELEASE(13, 0), 0}, {120, RELEASE(12, 8), 0},
    {121, RELEASE(12, 9), 0},
};

const ArchitectureRow *architecture_row(int architecture) {
    for (size_t i = 0; i < COUNT_OF(architecture_rows); i++)
        if (architecture_rows[i].architecture == architecture)
            return &architecture_rows[i];
    return NULL;
}

bool release_targets(Version release, const ArchitectureRow *row) {
    bool is_added = version_agrees(release, row->first) || version_compare(release, row->first) > 0;
    return is_added && (!row->last_major || release.part[0] <= row->last_major);
}

bool is_compat_driver(const char *path) {
    return strstr(path, "/compat/") || strstr(path, "/compat_") || strstr(path, "/cuda-compat/");
}
