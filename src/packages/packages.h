/* The installed packages that use CUDA: what each needs, would get, and should get. */
#pragma once

#include "binary/gpu_code.h"
#include "catalog/packages.h"
#include "resolve/resolve.h"

typedef struct {
    Arena *arena;
    Environment *env;
    Resolver *resolver; /* the locater's */
    List resolvers;     /* for other majors */
    Map by_name, by_path;
    Map gpu_parts; /* a List for each path */
    KnownList all;
} Packages;

/* How a package's own Python code brings in its libraries, as far as its requirements show. */
typedef enum {
    HABIT_NONE,
    HABIT_PRELOADS, /* it has those loaded that it was installed with */
    HABIT_FINDER
} Habit;

/* A name that a process was seen to ask its loader for. */
typedef struct {
    const char *name;
    const char *opener; /* NULL for Python code */
    const char *path;   /* NULL if it got no file */
    bool is_linked;
    bool is_outlived; /* it got no file, and its process went on to load something else */
} SeenRequest;

/* What an import in a child process showed, or a program that was watched. */
typedef struct {
    const char *subject; /* the package, or the program */
    bool is_of_a_program;
    bool has_failed;
    bool is_whole; /* it ran to its end, and the loader's log was read */
    Strings mapped;
    List requests;
    Strings opened; /* the files that were asked for by their paths */
} Observation;

/* The Python files that show a package to compile as it runs. Each may be NULL. */
typedef struct {
    const char *runs_nvcc, *runs_cc;
    bool reads_home;  /* it takes nvcc from CUDA_HOME, and not only from PATH */
    bool needs_home;  /* it does not go on to PATH */
    bool finds_wheel; /* it also looks for nvcc's wheel */
} Compiling;

/* A distribution; or a lone file or folder, whose path is then its name. */
typedef struct Package {
    const char *name;
    Distribution *distribution;
    const PackageRow *row; /* empty for most */
    const char *program;   /* if it is run, and not imported */
    Strings binaries;      /* those that it loads, extension modules first */
    Strings bundled;       /* its own copies of the catalog's libraries */
    int major;             /* 0 if nothing tells */
    bool has_variants; /* it had binaries for other majors too, and no framework chose among them */
    bool links_cuda, uses_cuda;
    bool has_gpu_code; /* only looked for in one that does not link to CUDA */
    Habit habit;
    Compiling compiling;
    List bases;                   /* the Packages that are loaded before it */
    const struct Package *linked; /* the first of them that it links to, or NULL */
    const char *linking_file;
    int height; /* of the chain of packages read for it; above the limit if that was cut short */
    const Observation *seen; /* only in a copy that package_as_seen has made */
    KnownList needs, gpu_targets, cured;
} Package;

/* package.c. These give NULL if the arena fails. */

Package *package_of(Packages *packages, Distribution *distribution);
Package *package_of_file(Packages *packages, const char *path);

/* A copy that also needs what it was seen to ask for. With no package, it stands for the program.
 */
Package *package_as_seen(Packages *packages, const Package *package, const Observation *seen);

/* discovery.c */

/* By name, for list_sort. */
int compare_packages(const void *first, const void *second);

/* Those that use CUDA, sorted by name. NVIDIA's component wheels are not among them. */
List packages_all(Packages *packages);

/* The Distributions that have this name, or else this import name. */
List distributions_called(Arena *out, Packages *packages, const char *name);

/* gpu_parts.c */

List gpu_parts_of(Packages *packages, const char *path);
bool any_has_gpu_code(Disk *disk, Strings binaries);

/* The GpuTargets of its own GPU code, with repeats. */
List package_gpu_targets(Packages *packages, Package *package);

/* The lowest major among its binaries that have GPU code; 0 if one of them does not tell. */
int major_of_gpu_code(Packages *packages, const Package *package);

/* known_packages.c: what a package's row and metadata say. */

const PackageRow *package_row_for(Dists *dists, const Distribution *distribution);
bool is_catalog_wheel(const Catalog *catalog, const char *name);
bool is_component_wheel(Packages *packages, Distribution *distribution);

/* The first of its binaries whose name starts so, less any "lib"; or NULL. */
const char *package_binary(const Package *package, const char *start);
bool file_name_starts(const char *path, const char *start);

/* The folder of the code that opens libraries for it. */
const char *package_python_code(Environment *env, const Package *package);

/* Whether one of its binaries links to this other one. */
bool package_links_to(Environment *env, const Package *package, const char *path);

/* The major that it states, for a package whose links do not tell. */
int stated_major(Environment *env, const Package *package);

/* What it asks of that component's wheel, always or for an extra; or NULL. */
const Dependency *package_pin(Environment *env, const Package *package, const Component *component);

/* The installed Distributions that it always requires and that are frameworks. */
List required_frameworks(Arena *out, Dists *dists, Distribution *distribution);

/* The add-on's own major, if the row gives it; or 0. */
int number_in_row(const PackageRow *row, const Component *component);

/* The name by which it opens this library; NULL if it does not. */
const char *opened_name(Environment *env, const Package *package, const Library *library,
                        int major);

/* evidence.c: the libraries that a package may open, though it does not link to them. */

typedef enum {
    EVIDENCE_LINKED,
    EVIDENCE_KNOWN,
    EVIDENCE_NAMED,
    EVIDENCE_DECLARED,
    EVIDENCE_SEEN
} Evidence;

extern const char *const evidence_names[];

/* The names by which one file may open one library. */
typedef struct {
    const Library *library;
    const char *opener;
    Strings spellings;
} NamedLibrary;

/* The NamedLibraries of its binaries, and of the NVIDIA libraries that it bundles. */
List named_libraries(Arena *out, Environment *env, const Package *package);

/* The same for the wheels that it requires. These have no opener, and one spelling. */
List declared_libraries(Arena *out, Environment *env, const Package *package);

typedef struct {
    bool uses_cuda;
    int major; /* 0 unless the names agree */
} NamesShow;

NamesShow what_names_show(Environment *env, const Package *package);

/* own_binaries.c: the part that each of a package's binaries plays. */

/* Those that only a part of the package loads, if it is used. Each is its own key. */
Map package_plug_ins(Arena *out, Environment *env, const Package *package);

/* These binaries, and those of the package that they lead to by their links. */
Strings with_linked_binaries(Arena *out, Environment *env, const Package *package, Strings starts);

/* Whether the file has the function by which Python starts an extension module. */
bool is_python_module(Environment *env, const char *path);
bool binary_links_cuda(Environment *env, const char *path);
bool package_has_file(Environment *env, const Package *package, const char *path);

/* Those that it was seen to ask for by their paths. */
Strings opened_binaries(Arena *out, Environment *env, const Package *package);

/* compiling.c */

Compiling compiling_of(Environment *env, const Package *package);

/* habits.c */

Habit habit_of(Environment *env, const Package *package);

/* The path or the name by which a package that reads CUDA_HOME opens this library. */
const char *found_under_home(Arena *out, Environment *env, const Snapshot *snapshot,
                             const Library *library);

/* provider.c: which file a package should get. */

typedef struct {
    const char *name;
    const Library *library;
    const Mapping *opener; /* NULL for the package's Python code */
} LibraryRequest;

typedef struct {
    Candidate *candidate; /* with `path`; NULL if no file will do */
    const char *path;
} Provider;

/* One that prefers the package's major, and shares all that the locater's has read. */
Resolver *package_resolver(Packages *packages, const Package *package);

/* What the user named; what the package was installed with; any other that suits, the loader's
   `pick` first. */
Provider provider_named(Packages *packages, const Package *package, LibraryRequest request);
Provider provider_installed(Packages *packages, const Package *package, LibraryRequest request);
Provider provider_elsewhere(Packages *packages, const Package *package, LibraryRequest request,
                            const char *pick);

/* That part of provider_installed which the package itself points at: its own copy, or one on the
   opener's run path. */
Provider provider_pointed_at(Packages *packages, const Package *package, LibraryRequest request);

/* This very file, if it can be used. */
Provider provider_of_file(Environment *env, const Library *library, const char *path);

/* predict.c: what the loader would map. */

/* The state that a prediction starts from. */
typedef struct {
    const Snapshot *snapshot;
    Strings mapped;      /* the files that are known to be in the process */
    Strings dll_folders; /* on Windows, those that it has added */
    bool doubts_habits;
    bool is_seen_run;       /* so each request has the outcome that was seen */
    bool keeps_what_serves; /* a file that is loaded, or serves as well, is the one to get */
} InitialProcess;

/* The process before the package loads anything. */
Process predict_start(Arena *out, Packages *packages, const Package *package,
                      InitialProcess initial);

/* The process once the package has loaded all that it links to. */
Process predict_import(Arena *out, Packages *packages, const Package *package,
                       InitialProcess initial);

/* needs.c */

typedef struct PackageNeed {
    const char *name;
    const Library *library;
    const char *needed_by;
    const struct PackageNeed *parent; /* that which `needed_by` meets, if it is NVIDIA's */
    Evidence evidence;
    bool optional;
    bool is_likely;      /* it is optional, but a part of the package may well fail without it */
    const char *plug_in; /* the binary that leads to it, if only a part of the package loads that */
    bool is_linked;
    Candidate *provider;
    const char *path;
    const char *loader_path; /* NULL if the load would fail */
    const char *obstacle;    /* then: the damaged file that it would fail on, if any */
    Route route;             /* by which the loader comes to its file */
    bool is_met;             /* the loader gives `path` */
    bool serves_as_well;     /* it gives another file, and nothing speaks against that one */
} PackageNeed;

/* This process as it started, with what it has loaded since. */
InitialProcess initial_process_here(Arena *out, Environment *env);

/* The PackageNeeds, the required ones first. The second is for initial_process_here, and is kept.
 */
List needs_from(Arena *out, Packages *packages, const Package *package, InitialProcess initial);
List package_needs(Packages *packages, Package *package);
const PackageNeed *need_named(List needs, const char *name);

static inline bool need_is_driver(const PackageNeed *need) {
    return component_is(need->library->component, DRIVER);
}

/* Whether the package, or a part of it, may well fail without it. */
static inline bool need_matters(const PackageNeed *need) {
    return !need->optional || need->is_likely;
}

/* Whether the right file is installed, and the loader would not give it. */
static inline bool need_is_curable(const PackageNeed *need) {
    return need->path && !need->is_met;
}
