/* What the binaries of a Python package do not tell. Most packages need no row. */
#pragma once

#include "catalog/catalog.h"

enum {
    IS_FRAMEWORK = 1 << 0,        /* a package that requires it imports it first */
    PRELOADS_ON_FAILURE = 1 << 1, /* if its first binary will not load, it tries the wheels */
    LOADS_ON_REQUEST = 1 << 2,    /* it loads CUDA only when the program asks it to */
    USES_A_FINDER = 1 << 3,       /* it asks cuda.pathfinder for each library */
    READS_CUDA_HOME = 1 << 4, /* it looks in a toolkit's folders, and not where the loader would */
    WORKS_WITHOUT_CUDA = 1 << 5,   /* so what is installed nowhere is not missed */
    LINKS_ARE_OPTIONAL = 1 << 6,   /* each library has a module of its own, imported when wanted */
    COMPILES_KERNELS = 1 << 7,     /* with the compiler and the headers that it finds */
    NAMES_ARE_IN_OPENER = 1 << 8,  /* the names that it opens stand whole in its constant data */
    PRELOADS_ITS_LINKS = 1 << 9,   /* its Python code loads them from the wheels beside it */
    PRELOADS_ON_REQUEST = 1 << 10, /* it has a function for that, which its users are to call */
    OPENS_BARE_NAMES = 1 << 11,    /* as libcudnn.so, with no version */
    ADDS_CUDA_PATH = 1 << 12,      /* on Windows, it has the toolkit's folder searched for DLLs */
    DLLS_SEARCH_PATH = 1 << 13,    /* on Windows, it loads its DLLs so that they search PATH */
};

/* Lists are words with spaces between them. Libraries go by their base names, and files by how
   their names start, less any "lib". */
typedef struct {
    const char *names;    /* of distributions; a '*' ends a prefix */
    const char *versions; /* those that the row is for; NULL for all */
    const char *unless;   /* a distribution that takes its place */
    unsigned flags;
    const char *module; /* what to import to try it, if not its top-level package */

    const char *first;    /* the file that it loads before all else */
    const char *preloads; /* what it then loads from the wheels, in order */
    const char *optional_files;

    const char *opener; /* the file that opens libraries by name */
    const char *opens, *may_open;
    struct {
        const char *name;
        int major;
    } add_on; /* where no pin of its own tells the major, and it is not the catalog's */

    const char
        *major_file; /* in site-packages, where the major follows `major_marker` and a quote */
    const char *major_marker;
} PackageRow;

/* The first that fits counts. */
extern const PackageRow package_rows[];
extern const size_t package_row_count;

/* Frameworks of which a user with a GPU may have got a build without CUDA by mistake. */
extern const char frameworks_with_cpu_builds[];

/* The distribution that pins each wheel of one toolkit release. */
extern const char toolkit_distribution[];

/* The two finders: this one, and NVIDIA's. */
extern const char own_distribution[], peer_distribution[];

/* What `enable` writes into site-packages. */
extern const char hook_file[];
