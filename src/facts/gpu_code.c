/* The GPU code of packages, and of the libraries of NVIDIA's that they need. */
#include "facts/facts.h"

static const Data *part_facts(Arena *out, const GpuPart *part) {
    List code = {0};
    FOR_EACH (const GpuTarget, target, part->targets) {
        Data *facts = data_record(out);
        put_number(facts, "architecture", target->number);
        put_text(facts, "suffix", text_format(out, "%.1s", &target->suffix));
        put_flag(facts, "is_ptx", target->is_ptx);
        if (target->is_ptx)
            put_version(facts, "ptx_version", target->version);
        list_add(out, &code, facts);
    }
    Data *facts = data_record(out);
    put_list(facts, "code", code);
    put_number(facts, "containers", part->containers);
    return facts;
}

List gpu_binary_facts(Arena *out, Packages *packages, Strings paths) {
    List binaries = {0};
    FOR_EACH (const char, path, paths) {
        List found = gpu_parts_of(packages, path);
        List parts = {0};
        FOR_EACH (const GpuPart, part, found)
            if (part->has_code)
                list_add(out, &parts, part_facts(out, part));
        if (!parts.count)
            continue;
        Data *facts = data_record(out);
        put_text(facts, "path", path);
        put_list(facts, "parts", parts);
        put_flag(facts, "is_module", is_extension_name(path_name(path)));
        list_add(out, &binaries, facts);
    }
    return binaries;
}

List gpu_library_facts(Arena *out, Packages *packages, List asked_about) {
    Strings paths = {0};
    FOR_EACH (Package, package, asked_about) {
        List needs = package_needs(packages, package);
        FOR_EACH (const PackageNeed, need, needs) {
            if (!need_matters(need) ||
                !text_has_word(libraries_with_telling_code, need->library->base))
                continue;
            if (need->path)
                strings_add_new(out, &paths, need->path);
            if (need->loader_path && !need->is_met)
                strings_add_new(out, &paths, need->loader_path);
        }
    }
    return gpu_binary_facts(out, packages, paths);
}
