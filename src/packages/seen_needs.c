/* The needs that a run was seen to have. */
#include "packages/walk.h"

/* NVIDIA's own libraries try for many that they can do without. */
static Urgency urgency_of_request(const Walk *walk, const SeenRequest *request) {
    const Catalog *catalog = walk->env->catalog;
    const Library *library = cuda_library(catalog, request->name);
    const Library *asker =
        request->opener ? cuda_library_or_copy(walk->out, catalog, request->opener) : NULL;
    if (request->name != path_name(request->name))
        return OPTIONAL; /* The process chose that very file. */
    bool is_a_try = asker && !request->is_linked && asker->component != library->component;
    if (request->path)
        return is_a_try ? OPTIONAL : LIKELY;
    bool is_a_probe =
        !request->is_linked && (asker || !component_is(library->component, ESSENTIAL | DRIVER));
    if (walk->package->seen->has_failed)
        return is_a_try || (is_a_probe && request->is_outlived) ? LIKELY : REQUIRED;
    return is_a_probe ? OPTIONAL : LIKELY;
}

/* A process runs other packages' code too, and each request is told of once. */
static bool is_own_request(const Walk *walk, const SeenRequest *request, const char *name) {
    const Package *package = walk->package;
    const char *opener = request->opener;
    if (opener && package_has_file(walk->env, package, opener))
        return true;
    if (package->seen->is_of_a_program && package->distribution)
        return false;
    bool is_from_nvidia = opener && cuda_library(walk->env->catalog, opener);
    FOR_EACH (Package, base, package->bases)
        if ((opener && package_has_file(walk->env, base, opener)) ||
            ((request->path || is_from_nvidia) && need_named(base->needs.items, name)))
            return false;
    return true;
}

void walk_add_seen(Walk *walk) {
    const Observation *seen = walk->package->seen;
    if (!seen)
        return;
    FOR_EACH (const SeenRequest, request, seen->requests) {
        /* A package's files tell of its links, and more exactly. */
        bool is_told = request->is_linked && walk->package->distribution;
        const char *name = request->name;
        if (request->path && name != path_name(name))
            name = library_file_name(disk_library(walk->env->disk, request->path));
        if (is_told || !cuda_library(walk->env->catalog, name) ||
            !is_own_request(walk, request, name))
            continue;
        walk_add(walk, (Link){.name = name,
                              .opener = walk_opener(walk, request->opener),
                              .evidence = EVIDENCE_SEEN,
                              .urgency = urgency_of_request(walk, request),
                              .seen = request});
    }
}
