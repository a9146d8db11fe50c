#include "diagnose/installers.h"

#include "catalog/offers.h"

static const Action NO_ACTION = {0};

static Action action_for(Arena *out, Order order, Installer installer, const char *package,
                         Version pin) {
    Action action = {.verb = order.verb, .installer = installer};
    action_require(out, &action, (Requirement){.package = package, .pin = pin});
    return action;
}

/* With a major alone, pip takes its newest release. */
static bool wheel_has_statics(Order order) {
    const char *since = order.component->row->wheel_statics;
    if (!since && os_family == OS_WINDOWS)
        return true; /* It may have an import library. */
    return since && (version_agrees(order.cuda, version_of(since)) ||
                     version_compare(order.cuda, version_of(since)) > 0);
}

const char *wheel_name(Arena *out, Order order) {
    const Component *component = order.component;
    const ComponentRow *row = component->row;
    int major = order.cuda.part[0];
    bool is_old = major < FIRST_UNIFIED_MAJOR;
    bool is_again = order.verb == ACTION_REINSTALL && order.like;
    const char *name = wheel_of_folder(out, component, is_again ? order.like->path : NULL, major);
    if (!name || offer_for(out, REGISTRY_PYPI, component, order.kind, order.cuda) ||
        (is_old && component_is(component, NO_OLD_WHEEL) && order.kind != KIND_INCLUDE))
        return NULL;
    /* The wheel that it shared up to CUDA 12 lacks its programs. */
    if (is_old && row->old_wheel && order.kind == KIND_BIN)
        return NULL;
    if ((order.kind == KIND_STATIC && !wheel_has_statics(order)) ||
        major < version_of(row->first_wheel ? row->first_wheel : "").part[0])
        return NULL;
    if (!component_is(component, ANY_MAJOR) && (is_old || !component_is(component, TOOLKIT)))
        return wheel_for_major(out, component, name, major);
    return name;
}

/* The release or the major to hold a wheel to, where its version tells either. */
static Version release_pin(Order order) {
    const Component *component = order.component;
    int major = order.cuda.part[0];
    bool is_old = major < FIRST_UNIFIED_MAJOR;
    Version first = version_of(component->row->first_wheel ? component->row->first_wheel : "");
    /* CUDA 11's wheels exist for few of its releases. */
    bool has_release =
        order.cuda.count > 1 && major > OLDEST_MAJOR && version_compare(order.cuda, first) >= 0;
    if (component_is(component, NUMBERED_AS_CUDA) && has_release)
        return order.cuda;
    if (component_is(component, NUMBERED_AS_CUDA | PACKAGE_NUMBERED_AS_CUDA))
        return is_old ? (Version){0} : version_from(major);
    return component_is(component, TOOLKIT) ? (Version){0} : version_head(order.number, 1);
}

static bool is_installed(Environment *env, const char *wheel) {
    return distribution_named(env->dists, wheel) != NULL;
}

/* nvcc runs the NVVM and reads the crt headers that lie beside it, though its wheel takes any. */
static bool must_follow(Arena *out, Environment *env, Order order, const char *wheel) {
    Strings partners = text_split(out, order.component->row->wheel_partners, " ");
    int major = 0;
    FOR_EACH (const char, name, partners)
        if (catalog_component(env->catalog, name) &&
            is_wheel_of(catalog_component(env->catalog, name), wheel, &major))
            return true;
    return false;
}

static bool require_as_toolkit_pins(Arena *out, Environment *env, Order order, const char *wheel,
                                    Action *action) {
    List pins = toolkit_pins(out, env, wheel);
    const Dependency *own = list_at(pins, 0);
    Version release = own ? version_head(version_of(own->owner->version), 2) : (Version){0};
    if (!own ||
        !version_agrees(release, order.is_strict ? order.cuda : version_head(order.cuda, 1)))
        return false;
    FOR_EACH (const Dependency, pin, pins)
        if (pin == own ||
            (!pins_on(out, env, pin->name).count &&
             (!is_installed(env, pin->name) || must_follow(out, env, order, pin->name))))
            action_require(out, action,
                           (Requirement){.package = pin->name, .specifier = pin->specifier});
    return true;
}

/* cuSPARSE will not load beside an nvJitLink from an earlier release, and cuSOLVER links to it. */
static const char *linker_ceiling(Arena *out, Resolver *resolver, Order order) {
    bool is_solver = text_equal(order.component->name, "cusolver");
    Candidate *linker = is_solver || text_equal(order.component->name, "cusparse")
                            ? chosen_for(resolver, "nvjitlink", KIND_LIB)
                            : NULL;
    Version release = linker && linker->root->layout == LAYOUT_WHEEL
                          ? candidate_release(resolver->env, linker)
                          : (Version){0};
    const ReleaseRow *row = release.part[0] == order.cuda.part[0] ? release_row(release) : NULL;
    if (!row)
        return NULL;
    const char *below = is_solver ? row->cusolver_below : row->cusparse_below;
    return below ? text_format(out, "<%s", below) : NULL;
}

static void require_wheel(Arena *out, Resolver *resolver, Order order, const char *wheel,
                          Action *action) {
    Environment *env = resolver->env;
    const Distribution *installed = distribution_named(env->dists, wheel);
    List pins = pins_on(out, env, wheel);
    Requirement wanted = {.package = wheel, .pin = release_pin(order)};
    if (order.pin && text_equal(order.pin->name, wheel))
        list_add(out, &pins, order.pin);
    if (order.verb == ACTION_REINSTALL && installed)
        wanted = (Requirement){.package = wheel,
                               .specifier = text_format(out, "==%s", installed->version)};
    else if (order.specifier)
        wanted.specifier = text_format(out, "%s%s%s", order.specifier, pins.count ? "," : "",
                                       joint_specifier(out, pins));
    else if (*joint_specifier(out, pins))
        wanted = (Requirement){wheel,
                               order.is_strict && !strstr(joint_specifier(out, pins), "==")
                                   ? wanted.pin
                                   : (Version){0},
                               joint_specifier(out, pins)};
    else if (order.verb == ACTION_INSTALL &&
             require_as_toolkit_pins(out, env, order, wheel, action))
        return;
    else
        wanted.specifier = linker_ceiling(out, resolver, order);
    action_require(out, action, wanted);
}

Action pip_action(Arena *out, Resolver *resolver, Order order) {
    Environment *env = resolver->env;
    const char *wheel = wheel_name(out, order);
    if (!wheel)
        return NO_ACTION;
    const char *twin = order.component->row->twin_wheel;
    twin = twin ? wheel_for_major(out, order.component, twin, order.cuda.part[0]) : NULL;
    wheel = twin && is_installed(env, twin) ? twin : wheel;
    Action action = python_action(out, env, order.verb);
    require_wheel(out, resolver, order, wheel, &action);
    Strings partners = text_split(
        out, order.verb == ACTION_INSTALL ? order.component->row->wheel_partners : NULL, " ");
    FOR_EACH (const char, name, partners) {
        Order partner = {.component = catalog_component(env->catalog, name),
                         .kind = KIND_INCLUDE,
                         .cuda = order.cuda,
                         .is_strict = order.is_strict};
        const char *other = partner.component ? wheel_name(out, partner) : NULL;
        bool is_held =
            other && (component_is(partner.component, NUMBERED_AS_CUDA)
                          ? order.cuda.count > 1
                          : !is_installed(env, other) && linker_ceiling(out, resolver, partner));
        if (is_held)
            require_wheel(out, resolver, partner, other, &action);
    }
    return action;
}

static const char *conda_package(Arena *out, const Component *component) {
    return list_at(text_split(out, component->row->conda, " "), 0);
}

Action conda_action(Arena *out, Order order) {
    const Component *component = order.component;
    const OfferRow *offer = offer_for(out, REGISTRY_CONDA, component, order.kind, order.cuda);
    const char *names = offer ? offer->packages : conda_package(out, component);
    if (!names)
        return NO_ACTION;
    /* For Windows the import libraries count as static, and come with the headers. */
    if (!offer && component_is(component, CONDA_SPLITS_DEV) && order.kind != KIND_LIB)
        names = text_format(out, "%s-%s", names,
                            order.kind == KIND_STATIC && os_family == OS_LINUX ? "static" : "dev");
    Action action = {.verb = order.verb, .installer = INSTALLER_CONDA};
    Strings packages = text_split(out, names, " ");
    FOR_EACH (const char, package, packages)
        action_require(out, &action,
                       (Requirement){.package = package, .specifier = order.specifier});
    action.prefix = order.like && order.like->layout == LAYOUT_CONDA ? order.like->path : NULL;
    action.program = conda_program(out, action.prefix);
    if (!component_is(component, ANY_MAJOR))
        action_require(out, &action, (Requirement){.package = "cuda-version", .pin = order.cuda});
    return action;
}

static bool system_has(Installs *installs, SystemPathRole role, const char *prefix) {
    const char *folder = system_pattern(installs->machine, role);
    return listing_from(disk_list(installs->disk, folder), prefix).count > 0;
}

static const char *system_package(Arena *out, Order order, Version release, bool is_apt) {
    const OfferRow *offer = offer_for(out, REGISTRY_SYSTEM, order.component, order.kind, release);
    const char *name = offer ? offer->packages : conda_package(out, order.component);
    /* CUPTI's rpm has its headers too. */
    bool is_split = !offer && component_is(order.component, CONDA_SPLITS_DEV) &&
                    order.kind != KIND_LIB &&
                    (is_apt || !text_equal(order.component->name, "cupti"));
    return is_split ? text_format(out, "%s-%s", name, is_apt ? "dev" : "devel") : name;
}

/* NVIDIA's deb and rpm packages fill /usr/local/cuda-X.Y; Debian's own fill /usr. */
Action system_action(Arena *out, Installs *installs, Order order) {
    if (!component_is(order.component, TOOLKIT) || os_family != OS_LINUX)
        return NO_ACTION;
    Version have = installation_release(installs, order.like->installation);
    if (order.like->layout == LAYOUT_DISTRIBUTION)
        return version_agrees(have, order.cuda) && system_has(installs, APT_RECORDS, "nvidia-cuda-")
                   ? action_for(out, order, INSTALLER_APT, "nvidia-cuda-toolkit", (Version){0})
                   : NO_ACTION;
    Version release =
        order.cuda.count == 2 || have.part[0] != order.cuda.part[0] ? order.cuda : have;
    bool is_apt = system_has(installs, APT_RECORDS, "cuda-cudart-");
    if (release.count != 2 || !order.component->row->conda ||
        !text_after(path_name(order.like->path), "cuda") ||
        !(is_apt || system_has(installs, DNF_RECORDS, "cuda")))
        return NO_ACTION;
    const char *name = order.verb == ACTION_REINSTALL ? system_package(out, order, release, is_apt)
                                                      : "cuda-toolkit";
    return action_for(out, order, is_apt ? INSTALLER_APT : INSTALLER_DNF,
                      text_format(out, "%s-%d-%d", name, release.part[0], release.part[1]),
                      (Version){0});
}
