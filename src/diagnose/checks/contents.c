/* Installations that lack a file, or whose files are not what their packages say. */
#include "diagnose/checks/checks.h"

static void check_library(Checkup *checkup, Candidate *owner, const char *path) {
    List needs = needs_of(checkup->resolver, owner, path);
    FOR_EACH (const Need, need, needs) {
        bool is_own = need->path && need->component == owner->component;
        const char *rival = is_own ? loaded_rival(checkup->env, need->path) : NULL;
        if (rival)
            add_finding(checkup, foreign_part_used(checkup->arena, owner->component, owner->file,
                                                   rival, need->path));
        if (need->component && !need->path && !need->refusal &&
            (need->kind != NEED_PART || text_equal(path, owner->file)))
            add_finding(checkup, unmet_need(checkup->arena, checkup->resolver, owner, path, need));
    }
}

static void check_parts(Checkup *checkup, Candidate *owner) {
    FOR_EACH (const char, part, owner->component->parts) {
        const char *own = candidate_file(checkup->env, owner, part);
        const char *foreign = foreign_part(checkup->resolver, owner, part);
        if (own)
            check_library(checkup, owner, own);
        if (foreign)
            add_finding(checkup, foreign_part_used(checkup->arena, owner->component, owner->file,
                                                   foreign, NULL));
    }
}

void check_needs(Checkup *checkup) {
    FOR_EACH (const Component, component, checkup->env->catalog->cuda_components) {
        Candidate *owner = answer_for(checkup->resolver, component, KIND_LIB)->chosen;
        /* A package's own copy need only be whole enough for that package. */
        if (!owner || owner->is_carried)
            continue;
        check_library(checkup, owner, owner->file);
        check_parts(checkup, owner);
    }
}

void check_programs(Checkup *checkup) {
    Arena *arena = checkup->arena;
    FOR_EACH (const Component, component, checkup->env->catalog->cuda_components) {
        const char *program = unrunnable_program(checkup->resolver, component);
        if (program)
            add_finding(checkup,
                        FINDING("not-executable", false,
                                REASON(arena, PROBLEM_NOT_EXECUTABLE, .path = program),
                                remedy_for_missing(arena, checkup->resolver, component, KIND_BIN),
                                component));
    }
}

void check_overwritten_wheels(Checkup *checkup) {
    FOR_EACH (const Component, component, checkup->env->catalog->cuda_components) {
        const Candidate *chosen = first_answer_for(checkup->resolver, component)->chosen;
        List wheels =
            chosen ? root_overwriters(checkup->env->installs, chosen->root, component) : (List){0};
        if (wheels.count)
            add_finding(checkup,
                        overwritten_wheels(checkup->arena, checkup->resolver, chosen, wheels));
    }
}

/* NVRTC reads its options in the system's legacy code page. */
void check_header_paths(Checkup *checkup) {
    const Component *anchor = catalog_with_flag(checkup->env->catalog, ANCHOR);
    if (os_family != OS_WINDOWS || !anchor)
        return;
    const Candidate *headers = paired_answer_for(checkup->resolver, anchor, &compilers[0])->chosen;
    const char *at = headers ? headers->folder : "";
    while (*at && (unsigned char)*at < 128)
        at++;
    if (headers && *at)
        add_finding(checkup,
                    FINDING("non-ascii-path", false,
                            REASON(checkup->arena, PROBLEM_NON_ASCII, .path = headers->folder),
                            ADVICE(checkup->arena, ADVICE_ASCII), anchor));
}
