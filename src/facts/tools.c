/* The tools of a package that compiles as it runs. */
#include "facts/facts.h"

#include "packages/tools.h"

static void put_means(Arena *out, Data *facts, Packages *packages, const Package *package,
                      const ToolNeed *need) {
    put_data(facts, "provider", file_facts(out, packages->env, need->provider));
    put_data(facts, "baseline", baseline_facts(out, need->resolver));
    put_flag(facts, "hook_reaches", hook_reaches(packages->env, package, need));
    if (need->tool == TOOL_NVCC)
        put_data(facts, "toolchain", toolchain_facts(out, need->resolver));
}

/* Also where it will, once a cure has led it to its provider. */
static bool runs_chosen_nvcc(Packages *packages, const ToolNeed *need) {
    Environment *env = packages->env;
    bool takes_provider = need->provider && (!need->is_met || need->is_in_our_tree);
    const char *nvcc = takes_provider ? need->provider->file : need->found;
    const Candidate *chosen = nvcc_to_build_with(packages->resolver);
    return need->tool == TOOL_NVCC && nvcc && chosen &&
           same_file(disk_status(env->disk, nvcc), disk_status(env->disk, chosen->file));
}

List tool_facts(Arena *out, Packages *packages, const Package *package) {
    static const char *const names[] = {
        [TOOL_NVCC] = "nvcc", [TOOL_LIBDEVICE] = "libdevice", [TOOL_C_COMPILER] = "c-compiler"};
    List all = {0};
    List needs = package_tools(out, packages, package);
    FOR_EACH (const ToolNeed, need, needs) {
        Data *facts = data_record(out);
        put_text(facts, "tool", names[need->tool]);
        put_text(facts, "evidence", need->evidence);
        put_flag(facts, "is_met", need->is_met);
        put_flag(facts, "reads_home", need->tool == TOOL_NVCC && package->compiling.reads_home);
        put_text(facts, "framework", need->framework ? need->framework->name : NULL);
        put_text(facts, "found", need->found);
        put_number(facts, "found_major", need->found_major);
        put_text(facts, "set_by", need->set_by);
        put_flag(facts, "is_in_our_tree", need->is_in_our_tree);
        put_flag(facts, "runs_chosen_nvcc", runs_chosen_nvcc(packages, need));
        if (need->resolver && (!need->is_met || need->is_in_our_tree))
            put_means(out, facts, packages, package, need);
        list_add(out, &all, facts);
    }
    return all;
}
