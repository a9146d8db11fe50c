/* Which GPUs the code in a binary was compiled for. */
#pragma once

#include "binary/binary.h"

typedef struct {
    int number;      /* 90 for sm_90 */
    char suffix;     /* 'a' or 'f', as in sm_90a; or 0 */
    bool is_ptx;     /* else it is a cubin */
    Version version; /* of the PTX ISA, or of the cubin's format */
} GpuTarget;

/* nvcc writes a container for each source file, and the driver takes one entry from each. A part
   stands for all the containers of a binary that have the same targets. */
typedef struct {
    List targets;
    int containers;
    bool has_code; /* nvcc also writes empty cubins: whenever it links, and for host code */
} GpuPart;

/* These give GpuParts. A damaged section gives those before the damage. */
List gpu_code_parse(Arena *arena, const Reader *reader, Span section);
List gpu_code_read(Arena *arena, const char *path);

/* Much cheaper than reading it. */
bool gpu_code_present(Arena *arena, const char *path);

/* That of a compiler which is linked in, such as NVRTC; unknown for most binaries. */
Version gpu_compiler_release(Arena *arena, const char *path);
