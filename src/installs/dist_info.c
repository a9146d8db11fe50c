/* What the names of a folder's dist-info entries tell. */
#include "installs/installs.h"

Strings dist_info_names(Installs *installs, const char *folder, const char *prefix) {
    Strings found = {0};
    Strings names = listing_from(disk_list(installs->disk, folder), prefix);
    FOR_EACH (const char, name, names)
        if (path_ends_with(name, ".dist-info") || path_ends_with(name, ".egg-info"))
            list_add(installs->arena, &found, name);
    return found;
}

/* <name>[_cuNN]-<version>.dist-info */
List wheel_records(Installs *installs, const char *entry, const Component *component, Match root) {
    Arena *arena = installs->arena;
    List records = {0};
    const char *wheel = wheel_of_folder(arena, component, root.path, root.cuda.part[0]);
    Strings names = wheel ? dist_info_names(installs, entry, text_replace(arena, wheel, "-", "_"))
                          : (Strings){0};
    FOR_EACH (const char, name, names) {
        int major = 0;
        const char *twin = component->row->twin_wheel;
        const char *owner = after_wheel_name(component, twin, name, &major) ? twin : wheel;
        const char *rest = after_wheel_name(component, owner, name, &major);
        if (rest && *rest == '-')
            list_add(arena, &records,
                     ARENA_COPY(arena, (Record){wheel_for_major(arena, component, owner, major),
                                                version_of(rest + 1), major}));
    }
    return records;
}

bool wheel_is_recorded(Installs *installs, const char *entry, const Component *component,
                       Match root) {
    if (component->row->wheel)
        return wheel_records(installs, entry, component, root).count > 0;
    /* A project's own folder often has an egg-info. */
    Strings names = dist_info_names(installs, entry, "");
    FOR_EACH (const char, name, names)
        if (path_ends_with(name, ".dist-info"))
            return true;
    return false;
}
