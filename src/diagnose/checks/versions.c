/* Files from different majors, or from releases that do not work together. */
#include "diagnose/checks/checks.h"

/* Each component's first answer that is for another major. */
static List mixed_candidates(Resolver *resolver) {
    List mixed = {0};
    FOR_EACH (const Component, component, resolver->env->catalog->cuda_components) {
        for (Kind kind = 0; kind < KIND_COUNT; kind++) {
            const Answer *answer = answer_for(resolver, component, kind);
            /* Few programs use a static library, and wheels seldom have one. */
            if (answer->is_mixed && (kind != KIND_STATIC || component_is(component, ANCHOR))) {
                list_add(resolver->arena, &mixed, answer->chosen);
                break;
            }
        }
    }
    return mixed;
}

/* A spare toolkit, or a leftover program, header or static library, harms only a program that asks
   for it. So does a component that the major in use never had. */
static bool is_harmful(Resolver *resolver, const Candidate *candidate) {
    if (candidate->source == SOURCE_OVERRIDE)
        return true;
    /* Each package gets files of its own major, and check_packages sees to those. */
    if (cuda_is_for_packages(resolver->env))
        return false;
    if (component_is(candidate->component, FROM_CUDA_12) && resolver_major(resolver).major < 12)
        return false;
    const Component *component = candidate->component;
    if (candidate->kind == KIND_LIB && candidate->source <= SOURCE_CONDA)
        return true;
    /* Kernels include the runtime's headers, and not those that declare a compiler's functions. */
    if (candidate->kind == KIND_INCLUDE)
        return component_is(component, COMPILES) &&
               (component_is(component, ANCHOR) || !component->main_count[KIND_LIB]);
    return component_is(component, COMPILES) &&
           (candidate->kind == KIND_LIB || candidate->kind == KIND_BITCODE);
}

static void check_mixed(Checkup *checkup, List mixed, bool harmful) {
    Arena *arena = checkup->arena;
    List files = {0};
    List actions = {0};
    FOR_EACH (Candidate, candidate, mixed) {
        if (!is_in_use(checkup, candidate) || is_harmful(checkup->resolver, candidate) != harmful)
            continue;
        list_add(arena, &files,
                 REASON(arena, PROBLEM_MIXED_FILE, .name = candidate->component->name,
                        .version = version_from(candidate_major(checkup->env, candidate)),
                        .path = candidate_path(candidate)));
        list_extend(arena, &actions, remedy_for_mixed(arena, checkup->resolver, candidate));
    }
    if (!files.count)
        return;
    Vote vote = resolver_major(checkup->resolver);
    const Reason *reason =
        REASON(arena, harmful ? PROBLEM_MIXED : PROBLEM_MIXED_IF_ASKED,
               .version = version_from(vote.major), .cause = vote.reason, .details = files);
    add_finding(checkup,
                FINDING("mixed-majors", harmful, reason, remedy_merged(arena, actions), NULL));
}

void check_majors(Checkup *checkup) {
    List mixed = mixed_candidates(checkup->resolver);
    check_mixed(checkup, mixed, true);
    check_mixed(checkup, mixed, false);
}

static Candidate *chosen_in_role(Resolver *resolver, FileRole role) {
    const Component *component = catalog_component(resolver->env->catalog, role.component);
    if (!component)
        return NULL;
    /* Headers are judged as include_dirs gives them. */
    return role.kind == KIND_INCLUDE ? paired_answer_for(resolver, component, &compilers[0])->chosen
                                     : answer_for(resolver, component, role.kind)->chosen;
}

static bool is_amiss(Resolver *resolver, const PairRow *row, Candidate *subject, Version wanted) {
    Version own = candidate_release(resolver->env, subject);
    int order = version_compare(own, wanted);
    /* Different majors are check_majors' to report. */
    return own.count && own.part[0] == wanted.part[0] &&
           (order < 0 || (order > 0 && row->must_be_equal));
}

static void check_pair(Checkup *checkup, const PairRow *row, Candidate *chosen, Candidate *other,
                       Version wanted) {
    Resolver *resolver = checkup->resolver;
    Arena *arena = checkup->arena;
    const char *rival = chosen->kind == KIND_LIB ? loaded_rival(resolver->env, chosen->file) : NULL;
    Candidate *subject = rival && !is_amiss(resolver, row, chosen, wanted)
                             ? candidate_at(resolver->env, chosen->component, rival)
                             : chosen;
    if (!subject || !is_amiss(resolver, row, subject, wanted))
        return;
    Version own = candidate_release(resolver->env, subject);
    const Reason *reason =
        REASON(arena, version_compare(own, wanted) < 0 ? PROBLEM_OLDER : PROBLEM_NEWER,
               .name = subject->component->name, .path = candidate_path(subject), .version = own,
               .other_name = other->component->name, .other_path = candidate_path(other),
               .other_version = wanted, .cause = REASON(arena, row->harm));
    Remedy remedy = subject == chosen ? remedy_for_release(arena, resolver, subject, other, wanted)
                                      : ADVICE(arena, ADVICE_LOAD_FIRST, .path = chosen->file);
    add_finding(checkup,
                FINDING(row->code,
                        row->is_error && is_in_use(checkup, subject) && is_in_use(checkup, other),
                        reason, remedy, subject->component));
}

/* A library that links against the linker imports names that carry the release that it needs. */
static void check_users_of(Checkup *checkup, const Component *stamped) {
    Resolver *resolver = checkup->resolver;
    static const PairRow row = {
        .code = "linker-too-old", .is_error = true, .harm = HARM_NEWER_USER};
    Candidate *subject = answer_for(resolver, stamped, KIND_LIB)->chosen;
    const char *soname =
        subject ? library_file_name(disk_library(resolver->env->disk, subject->file)) : NULL;
    FOR_EACH (const Component, component, resolver->env->catalog->cuda_components) {
        Candidate *user = soname ? answer_for(resolver, component, KIND_LIB)->chosen : NULL;
        if (!user ||
            !strings_have(disk_library(resolver->env->disk, user->file)->binary.needed, soname))
            continue;
        Version wanted = stamped_release(resolver->env, user->file, stamped->row->stamp);
        check_pair(checkup, &row, subject, user,
                   wanted.count ? wanted : candidate_release(resolver->env, user));
    }
}

void check_releases(Checkup *checkup) {
    Resolver *resolver = checkup->resolver;
    for (size_t i = 0; i < pair_row_count; i++) {
        Candidate *subject = chosen_in_role(resolver, pair_rows[i].subject);
        Candidate *other = chosen_in_role(resolver, pair_rows[i].other);
        if (subject && other &&
            (!pair_rows[i].only_together ||
             subject->root->installation == other->root->installation))
            check_pair(checkup, &pair_rows[i], subject, other,
                       candidate_release(resolver->env, other));
    }
    FOR_EACH (const Component, component, resolver->env->catalog->cuda_components)
        if (component->row->stamp)
            check_users_of(checkup, component);
}
