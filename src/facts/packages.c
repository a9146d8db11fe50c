/* Each package that was asked about, with what it would get and should get for each need. */
#include "facts/facts.h"

static const char *route_name(Route route) {
    if (route == ROUTE_VARIABLE)
        return "variable";
    if (route == ROUTE_RPATH || route == ROUTE_RUNPATH)
        return "run-path";
    return route >= ROUTE_CACHE ? "system" : NULL;
}

static const Data *copy_at(Arena *out, Environment *env, const PackageNeed *need,
                           const char *path) {
    return path ? file_facts(out, env, candidate_at(env, need->library->component, path)) : NULL;
}

Data *need_facts(Arena *out, Packages *packages, const Package *package, const PackageNeed *need) {
    Environment *env = packages->env;
    const Component *component = need->library->component;
    Version number = {0};
    library_of_name(env->catalog, need->name, &number);
    if (!number.count)
        number = version_from(number_in_row(package->row, component));
    Data *facts = data_record(out);
    put_text(facts, "name", need->name);
    put_text(facts, "component", component->name);
    put_text(facts, "needed_by", need->needed_by);
    put_version(facts, "number", number);
    put_number(facts, "major", major_of_library_name(env->catalog, need->name));
    put_text(facts, "evidence", evidence_names[need->evidence]);
    put_flag(facts, "optional", need->optional);
    put_flag(facts, "is_likely", need->is_likely);
    put_text(facts, "plug_in", need->plug_in);
    put_text(facts, "path", need->path);
    put_text(facts, "loader_path", need->loader_path);
    put_flag(facts, "is_met", need->is_met);
    put_data(facts, "provider", file_facts(out, env, need->provider));
    put_data(facts, "pin", requirement_facts(out, package_pin(env, package, component), false));
    if (need->is_met)
        return facts;
    put_flag(facts, "parent_is_unmet", need->parent && !need->parent->is_met);
    put_flag(facts, "serves_as_well", need->serves_as_well);
    put_text(facts, "route", route_name(need->route));
    put_data(facts, "loaders_copy", copy_at(out, env, need, need->loader_path));
    put_data(facts, "obstacle", copy_at(out, env, need, need->obstacle));
    return facts;
}

/* Where the user named another copy, the one that the package came with still sets the bar. */
static void put_installed_version(Data *facts, Packages *packages, const Package *package,
                                  const PackageNeed *need) {
    Candidate *installed = need->provider;
    if (installed && installed->source <= SOURCE_ROOTS)
        installed =
            provider_installed(packages, package, (LibraryRequest){need->name, need->library, NULL})
                .candidate;
    if (installed)
        put_version(facts, "installed_version", candidate_version(packages->env, installed));
}

static Data *importer_of(Arena *out, Environment *env, const PackageNeed *need, const char *path) {
    if (!strings_have(disk_library(env->disk, path)->binary.needed, need->name))
        return NULL;
    const Library *library = cuda_library(env->catalog, path);
    return importer_facts(out, env, need->library->component, path,
                          library ? candidate_at(env, library->component, path) : NULL);
}

/* For a library whose exported names carry its releases, as nvJitLink's do. */
static void put_symbol_releases(Arena *out, Data *facts, Environment *env, const Package *package,
                                List needs, const PackageNeed *need) {
    const char *prefix = need->library->component->row->symbol_prefix;
    if (need->path)
        put_version(facts, "exports", release_in_symbols(env, need->path, prefix));
    if (need->loader_path)
        put_version(facts, "loaders_exports", release_in_symbols(env, need->loader_path, prefix));
    List own = {0};
    FOR_EACH (const char, path, package->binaries)
        list_add(out, &own, importer_of(out, env, need, path));
    put_list(facts, "own_importers", own);
    List others = {0};
    FOR_EACH (const PackageNeed, other, needs)
        if (other->path && !other->optional)
            list_add(out, &others, importer_of(out, env, need, other->path));
    put_list(facts, "other_importers", others);
}

static void put_row_flags(Data *facts, const PackageRow *row) {
    put_flag(facts, "preloads_on_request", (row->flags & PRELOADS_ON_REQUEST) != 0);
    put_flag(facts, "reads_cuda_home", (row->flags & READS_CUDA_HOME) != 0);
    put_flag(facts, "works_without_cuda", (row->flags & WORKS_WITHOUT_CUDA) != 0);
}

Data *package_facts(Arena *out, Packages *packages, const Package *package) {
    const Distribution *distribution = package->distribution;
    Data *facts = data_record(out);
    put_text(facts, "name", package->name);
    put_number(facts, "major", package->major);
    put_flag(facts, "is_program", package->program != NULL);
    put_data(facts, "baseline", baseline_facts(out, package_resolver(packages, package)));
    put_row_flags(facts, package->row);
    if (distribution) {
        put_flag(facts, "is_distribution", true);
        put_text(facts, "version", distribution->version);
        put_text(facts, "site", distribution->site);
        put_text(facts, "installer", distribution_installer(out, distribution));
    }
    return facts;
}

static void put_frameworks(Arena *out, Data *facts, const Package *package) {
    Strings names = {0};
    FOR_EACH (const Package, base, package->bases)
        list_add(out, &names, base->name);
    put_strings(facts, "frameworks", names);
    if (!package->linked)
        return;
    Data *linked = data_record(out);
    put_text(linked, "name", package->linked->name);
    put_number(linked, "major", package->linked->major);
    put_text(linked, "linked_by", package->linking_file);
    put_data(facts, "linked_framework", linked);
}

static InitialProcess initial_process_of(Packages *packages, const Package *package) {
    const Observation *seen = package->seen;
    if (!seen)
        return initial_process_here(packages->arena, packages->env);
    return (InitialProcess){.snapshot = &packages->env->machine->snapshot,
                            .mapped = seen->mapped,
                            .doubts_habits = seen->has_failed,
                            .is_seen_run = true};
}

/* Working the variables out takes many predictions, so it is done only where they may be the fix.
 */
static bool may_need_variables(Arena *out, Packages *packages, Package *package, List needs) {
    Environment *env = packages->env;
    bool has_own_distribution =
        !env->machine->python || distribution_named(env->dists, own_distribution);
    FOR_EACH (const PackageNeed, need, needs)
        if (need_is_curable(need) && need_matters(need) &&
            (!has_own_distribution || !hook_would_cure(packages, package, need) ||
             enabling_of(out, env).works))
            return true;
    return false;
}

static void put_curing_variables(Arena *out, Data *facts, Packages *packages,
                                 const Package *package) {
    Environ result = environ_for(out, packages, list_of(out, package), false);
    put_data(facts, "curing_variables", settings_facts(out, result.settings));
    put_strings(facts, "beyond_variables", result.unmet);
}

/* The hook goes by `package` as it is read, and knows nothing of what `as_seen` was seen to do. */
static const Data *whole_package_facts(Arena *out, Packages *packages, Package *package,
                                       Package *as_seen, const Inquiry *inquiry) {
    Environment *env = packages->env;
    InitialProcess initial = initial_process_of(packages, as_seen);
    List needs = as_seen->seen ? needs_from(out, packages, as_seen, initial)
                               : package_needs(packages, package);
    List all = {0};
    FOR_EACH (const PackageNeed, need, needs) {
        Data *facts = need_facts(out, packages, package, need);
        if (!need->is_met) {
            put_installed_version(facts, packages, package, need);
            put_flag(facts, "hook_would_cure", hook_would_cure(packages, package, need));
        }
        if (need->library->component->row->symbol_prefix)
            put_symbol_releases(out, facts, env, package, needs, need);
        list_add(out, &all, facts);
    }
    Data *facts = package_facts(out, packages, package);
    put_list(facts, "needs", all);
    put_strings(facts, "modules", modules_to_try(out, env, package));
    if (!package->seen)
        put_frameworks(out, facts, package);
    put_list(facts, "tools", tool_facts(out, packages, package));
    put_list(facts, "extension_modules", module_facts(out, env, package));
    Arena scratch = {0};
    Process process = predict_import(&scratch, packages, package, initial);
    put_list(facts, "missing_symbols", missing_symbol_facts(out, env, as_seen, needs, &process));
    put_list(facts, "missing_system_libraries",
             missing_system_library_facts(out, env, as_seen, &process));
    arena_release_into(&scratch, out);
    if (may_need_variables(out, packages, package, needs))
        put_curing_variables(out, facts, packages, as_seen);
    if (inquiry->with_gpu_code)
        put_list(facts, "gpu_binaries", gpu_binary_facts(out, packages, package->binaries));
    return facts;
}

/* Those that the table of known packages has a row for, whether they were asked about or not. */
static List known_package_facts(Arena *out, Packages *packages) {
    List known = {0};
    List installed = distributions(packages->env->dists);
    FOR_EACH (Distribution, distribution, installed) {
        const PackageRow *row = package_row_for(packages->env->dists, distribution);
        Package *package = row->names ? package_of(packages, distribution) : NULL;
        if (!package)
            continue;
        Data *facts = data_record(out);
        put_text(facts, "name", distribution->name);
        put_flag(facts, "uses_cuda", package->uses_cuda);
        put_flag(facts, "compiles_kernels", (row->flags & COMPILES_KERNELS) != 0);
        put_flag(facts, "works_without_cuda", (row->flags & WORKS_WITHOUT_CUDA) != 0);
        list_add(out, &known, facts);
    }
    return known;
}

static const Data *enabling_facts(Arena *out, Environment *env) {
    Enabling enabling = enabling_of(out, env);
    Data *facts = data_record(out);
    put_text(facts, "file", enabling.file);
    put_flag(facts, "works", enabling.works);
    put_flag(facts, "is_outdated", enabling.is_outdated);
    return facts;
}

static const Observation *observation_of(const Inquiry *inquiry, const Package *package) {
    FOR_EACH (const Observation, seen, inquiry->observations)
        if (seen->is_of_a_program || text_equal(seen->subject, package->name))
            return seen;
    return NULL;
}

/* Of a program that was watched, only the packages that it loaded count; and then it itself. */
void put_packages(Arena *out, Data *facts, Packages *packages, const Inquiry *inquiry) {
    const Observation *first = list_at(inquiry->observations, 0);
    Package *program =
        first && first->is_of_a_program ? package_as_seen(packages, NULL, first) : NULL;
    List all = {0};
    FOR_EACH (Package, package, inquiry->packages) {
        const Observation *seen = observation_of(inquiry, package);
        Package *as_seen = seen ? package_as_seen(packages, package, seen) : package;
        if (!as_seen || (program && !opened_binaries(out, packages->env, as_seen).count))
            continue;
        list_add(out, &all, whole_package_facts(out, packages, package, as_seen, inquiry));
        if (program)
            list_add(out, &program->bases, package);
    }
    if (program)
        list_add(out, &all, whole_package_facts(out, packages, program, program, inquiry));
    /* Only its import can show that a package of pure Python opens a library. */
    FOR_EACH (Package, package, inquiry->without_cuda) {
        const Observation *seen = observation_of(inquiry, package);
        Package *as_seen = seen ? package_as_seen(packages, package, seen) : NULL;
        if (!as_seen)
            continue;
        as_seen->bases = inquiry->packages;
        if (needs_from(out, packages, as_seen, initial_process_of(packages, as_seen)).count)
            list_add(out, &all, whole_package_facts(out, packages, package, as_seen, inquiry));
    }
    put_list(facts, "packages", all);
    put_list(facts, "unread_binaries", unread_binary_facts(out, packages, inquiry));
    if (inquiry->with_gpu_code)
        put_list(facts, "gpu_libraries", gpu_library_facts(out, packages, inquiry->packages));
    if (inquiry->is_about_all || inquiry->packages.count)
        put_data(facts, "enabling", enabling_facts(out, packages->env));
    put_list(facts, "known_packages", known_package_facts(out, packages));
}
