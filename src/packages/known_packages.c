/* What a package's row in the catalog, and its own metadata, say of it. */
#include "packages/packages.h"

static bool row_names(Arena *arena, const PackageRow *row, const char *name) {
    Strings names = text_split(arena, row->names, " ");
    FOR_EACH (const char, listed, names)
        if (strncmp(listed, name, strchr(listed, '*') ? strlen(listed) - 1 : SIZE_MAX) == 0)
            return true;
    return false;
}

const PackageRow *package_row_for(Dists *dists, const Distribution *distribution) {
    static const PackageRow none = {0};
    const PackageRow *found = &none;
    Arena scratch = {0};
    for (size_t i = 0; distribution && found == &none && i < package_row_count; i++) {
        const PackageRow *row = &package_rows[i];
        List bounds = {0};
        if (row_names(&scratch, row, distribution->name) &&
            bounds_parse(&scratch, row->versions, &bounds) &&
            bounds_allow(bounds, version_of(distribution->version)) &&
            !(row->unless && distribution_named(dists, row->unless)))
            found = row;
    }
    arena_release_into(&scratch, dists->arena);
    return found;
}

bool file_name_starts(const char *path, const char *start) {
    const char *name = path_name(path);
    return path_after(text_after(name, "lib") ? name + strlen("lib") : name, start) != NULL;
}

const char *package_binary(const Package *package, const char *start) {
    FOR_EACH (const char, path, package->binaries)
        if (start && file_name_starts(path, start))
            return path;
    return NULL;
}

const char *package_python_code(Environment *env, const Package *package) {
    Distribution *distribution = package->distribution;
    if (!distribution)
        return package->name;
    const char *module = package->row->module;
    module =
        module ? module : list_at(distribution_contents(env->dists, distribution)->packages, 0);
    const char *folder =
        module ? path_tidy(env->arena, path_join(env->arena, distribution->site,
                                                 text_replace(env->arena, module, ".", "/")))
               : NULL;
    return folder && disk_status(env->disk, folder).type == FILE_FOLDER ? folder
                                                                        : distribution->info;
}

bool package_links_to(Environment *env, const Package *package, const char *path) {
    const char *name = library_file_name(disk_library(env->disk, path));
    FOR_EACH (const char, other, package->binaries)
        if (strings_have(disk_library(env->disk, other)->binary.needed, name))
            return true;
    return false;
}

const Dependency *package_pin(Environment *env, const Package *package,
                              const Component *component) {
    List dependencies = distribution_dependencies(env->dists, package->distribution);
    FOR_EACH (const Dependency, dependency, dependencies) {
        int major = 0;
        if (is_wheel_of(component, dependency->name, &major) &&
            (!major || !package->major || major == package->major))
            return dependency;
    }
    return NULL;
}

List required_frameworks(Arena *out, Dists *dists, Distribution *distribution) {
    List frameworks = {0};
    List dependencies = distribution_dependencies(dists, distribution);
    FOR_EACH (const Dependency, dependency, dependencies) {
        if (dependency->extra)
            continue;
        Distribution *required = distribution_named(dists, dependency->name);
        if (package_row_for(dists, required)->flags & IS_FRAMEWORK)
            list_add(out, &frameworks, required);
    }
    return frameworks;
}

static const char *name_in_constants(Environment *env, const Package *package, const char *opener,
                                     const Library *library) {
    Arena scratch = {0};
    const char *name = NULL;
    List libraries = named_libraries(&scratch, env, package);
    FOR_EACH (const NamedLibrary, named, libraries)
        if (named->library == library && named->opener == opener)
            name = list_at(named->spellings, 0);
    arena_release_into(&scratch, env->arena);
    return name;
}

int number_in_row(const PackageRow *row, const Component *component) {
    return text_same(row->add_on.name, component->name) ? row->add_on.major : 0;
}

const char *opened_name(Environment *env, const Package *package, const Library *library,
                        int major) {
    const PackageRow *row = package->row;
    const char *opener = package_binary(package, row->opener);
    const Component *component = library->component;
    if (row->flags & NAMES_ARE_IN_OPENER && !component_is(component, DRIVER))
        return opener ? name_in_constants(env, package, opener, library) : NULL;
    if (row->opener && (!opener || !package->major))
        return NULL;
    if (row->flags & OPENS_BARE_NAMES && os_family == OS_LINUX)
        return text_format(env->arena, "lib%s.so", library->base);
    /* An add-on's SONAME has its own major, which only the package's pin tells. */
    const Dependency *pin =
        component_is(component, TOOLKIT) ? NULL : package_pin(env, package, component);
    return library_name_for(env->arena, env->catalog, library, major,
                            pin ? bounds_lowest(pin->bounds).part[0]
                                : number_in_row(row, component));
}

static int major_by_row(Environment *env, const Package *package) {
    const PackageRow *row = package->row;
    if (row->major_file)
        return major_after_marker(
            env->disk, path_join(env->arena, package->distribution->site, row->major_file),
            row->major_marker);
    Strings bases =
        text_split(env->arena, row->flags & NAMES_ARE_IN_OPENER ? row->opens : NULL, " ");
    const Library *library = bases.count ? library_of_base(env->catalog, bases.items[0]) : NULL;
    const char *name = library ? opened_name(env, package, library, 0) : NULL;
    return name ? major_of_library_name(env->catalog, name) : 0;
}

/* jax-cuda13-pjrt, cupy-cuda12x, faiss-gpu-cu12, 2.5.1+cu124 */
static int major_in_name(const char *name) {
    for (const char *at = strstr(name, "cu"); at; at = strstr(at + 1, "cu")) {
        const char *number = text_after(at, "cuda") ? at + strlen("cuda") : at + strlen("cu");
        if (at > name && strchr("-+._", at[-1]) && leading_major(number))
            return leading_major(number);
    }
    return 0;
}

static int major_of_pins(Environment *env, const Package *package) {
    int agreed = 0;
    List dependencies = distribution_dependencies(env->dists, package->distribution);
    FOR_EACH (const Dependency, dependency, dependencies)
        if (!dependency->extra && text_after(dependency->name, wheel_namespace))
            agreed = majors_merged(agreed, major_in_name(dependency->name));
    return agreed == DISPUTED ? 0 : agreed;
}

int stated_major(Environment *env, const Package *package) {
    if (!package->distribution)
        return 0;
    int major = major_by_row(env, package);
    if (major || package->row->major_file || package->row->flags & NAMES_ARE_IN_OPENER)
        return major;
    major = major_in_name(package->name);
    major = major ? major : major_in_name(package->distribution->version);
    return major ? major : major_of_pins(env, package);
}

bool is_catalog_wheel(const Catalog *catalog, const char *name) {
    int major = 0;
    FOR_EACH (const Component, component, catalog->cuda_components)
        if (is_wheel_of(component, name, &major))
            return true;
    return false;
}

/* Also a wheel that the catalog does not know, if it holds only libraries under the shared folder.
 */
bool is_component_wheel(Packages *packages, Distribution *distribution) {
    if (is_catalog_wheel(packages->env->catalog, distribution->name))
        return true;
    if (!text_after(distribution->name, wheel_namespace))
        return false;
    const char *folder = path_join(packages->arena, distribution->site, wheel_namespace);
    FOR_EACH (const char, path, distribution_contents(packages->env->dists, distribution)->binaries)
        if (!path_is_under(path, folder) || is_extension_name(path_name(path)))
            return false;
    return true;
}
