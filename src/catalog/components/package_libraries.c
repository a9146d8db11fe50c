/* Libraries with a wheel of their own that serve one family of Python packages, such as RAPIDS. */
#include "catalog/catalog.h"

#define RAPIDS(library, others, header, included)                                                  \
    {.name = #library,                                                                             \
     .flags = OF_A_PACKAGE,                                                                        \
     .libs = #library others,                                                                      \
     .headers = (header),                                                                          \
     .includes = (included),                                                                       \
     .wheel_dirs = "lib" #library,                                                                 \
     .wheel = "lib" #library}

static const ComponentRow rows[] = {
    {.name = "rapids_logger",
     .flags = OF_A_PACKAGE | ANY_MAJOR,
     .libs = "rapids_logger",
     .headers = "rapids_logger/logger.hpp",
     .wheel_dirs = "rapids_logger",
     .wheel = "rapids-logger"},
    /* It brings the CCCL that RAPIDS is built with. */
    RAPIDS(rmm, "", "rmm/version_config.hpp cuda/memory_resource", "rapids_logger cudart"),
    RAPIDS(kvikio, "", "kvikio/version_config.hpp", "rapids_logger cudart"),
    RAPIDS(raft, "", "raft/version_config.hpp", "rmm cublas curand cusolver"),
    RAPIDS(cudf, "", "cudf/types.hpp", "rmm"),
    RAPIDS(cuvs, " cuvs_c", "cuvs/version_config.h", "raft"),
    RAPIDS(nvforest, "", "nvforest/version_config.hpp", "raft"),
    RAPIDS(cuml, "", "cuml/version_config.hpp", "raft"),
    RAPIDS(cugraph, " cugraph_c cugraph_common cugraph_mg cugraph_mtmg", "cugraph/algorithms.hpp",
           "raft"),
    RAPIDS(wholegraph, "", "wholememory/wholememory.h", "cudart"),
    {.name = "ucx",
     .flags = OF_A_PACKAGE | NAME_IS_SHARED | BINDS_LAZILY,
     .libs = "ucp uct ucs ucm",
     .headers = "ucp/api/ucp.h",
     .wheel_dirs = "libucx",
     .wheel = "libucx",
     .conda = "ucx"},
    RAPIDS(ucxx, "", "ucxx/api.h", "ucx rmm"),
    RAPIDS(rapidsmpf, "", "rapidsmpf/config.hpp", "rmm"),
    {.name = "cudf_streaming",
     .flags = OF_A_PACKAGE,
     .libs = "cudf_streaming",
     .headers = "cudf_streaming/table_chunk.hpp",
     .includes = "cudf rapidsmpf",
     .wheel_dirs = "libcudf_streaming",
     .wheel = "libcudf-streaming"},
    {.name = "cuopt_client",
     .flags = OF_A_PACKAGE | ANY_MAJOR,
     .libs = "cuopt_client",
     .headers = "cuopt/version_config.hpp",
     .wheel_dirs = "libcuopt_client",
     .wheel = "libcuopt-client"},
    {.name = "cuopt_mathopt",
     .flags = OF_A_PACKAGE,
     .libs = "cuopt_mathopt",
     .headers = "cuopt/mathematical_optimization/cuopt_c.h",
     .includes = "cuopt_client raft",
     .wheel_dirs = "libcuopt_mathopt",
     .wheel = "libcuopt-mathopt"},
    {.name = "cuopt_routing",
     .flags = OF_A_PACKAGE,
     .libs = "cuopt_routing",
     .headers = "cuopt/routing/solve.hpp",
     .includes = "cuopt_client raft",
     .wheel_dirs = "libcuopt_routing",
     .wheel = "libcuopt-routing"},
    {.name = "cuequivariance_ops",
     .flags = OF_A_PACKAGE,
     .libs = "cue_ops",
     .wheel_dirs = "cuequivariance_ops",
     .wheel = "cuequivariance-ops"},
    {.name = "cutlass_dsl",
     .flags = OF_A_PACKAGE,
     .libs = "cute_dsl_runtime",
     .headers = "CuteDSLRuntime.h",
     .statics = "cuda_dialect_runtime_static",
     .wheel_dirs = "nvidia_cutlass_dsl/cu#",
     .wheel = "nvidia-cutlass-dsl-libs"},
};

const ComponentTable package_library_table = {rows, COUNT_OF(rows)};
