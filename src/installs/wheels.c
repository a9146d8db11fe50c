/* The folders that hold wheels, and the roots in them. */
#include "installs/installs.h"

/* Python puts these on sys.path by itself, so whatever lies in them would otherwise come first. */
static Strings unnamed_folders(Installs *installs) {
    Arena *arena = installs->arena;
    const Snapshot *snapshot = &installs->machine->snapshot;
    if (installs->unnamed_folders.known || snapshot->is_frozen)
        return installs->unnamed_folders.items;
    Strings folders = list_of(arena, snapshot->working_folder);
    list_add(arena, &folders, snapshot->start_folder);
    const char *script =
        snapshot->script ? path_absolute(arena, snapshot->working_folder, snapshot->script) : NULL;
    if (script)
        list_add(arena, &folders, path_parent(arena, disk_target(installs->disk, script)));
    return list_keep(arena, &installs->unnamed_folders, folders);
}

bool entry_is_unnamed(Installs *installs, const char *entry) {
    Strings folders = unnamed_folders(installs);
    FOR_EACH (const char, folder, folders)
        if (same_file(disk_status(installs->disk, folder), disk_status(installs->disk, entry)))
            return true;
    return false;
}

/* It has only the standard library's extension modules, so listing it would be time lost. */
static bool is_pythons_own(const char *entry) {
    return text_equal(path_name(entry), "lib-dynload");
}

Installation *wheels_on_sys_path(Installs *installs) {
    if (installs->sys_path_wheels)
        return installs->sys_path_wheels;
    Arena *arena = installs->arena;
    Installation *wheels = new_installation(installs, NULL);
    Map seen = {0};
    FOR_EACH (const char, entry, installs->machine->snapshot.sys_path) {
        const char *path = path_absolute(arena, installs->machine->snapshot.working_folder, entry);
        if (wheels && path && !is_pythons_own(path) && machine_may_see(installs->machine, path) &&
            !map_get(&seen, path)) {
            map_put(arena, &seen, path, path);
            list_add(arena, &wheels->wheel_entries, path);
        }
    }
    if (arena_ok(installs->arena))
        installs->sys_path_wheels = wheels;
    return wheels;
}

Installation *unrecorded_wheels(Installs *installs) {
    if (installs->unrecorded_wheels)
        return installs->unrecorded_wheels;
    const Installation *wheels = wheels_on_sys_path(installs);
    Installation *unrecorded = wheels ? new_installation(installs, NULL) : NULL;
    for (size_t i = 0; unrecorded && i < wheels->wheel_entries.count; i++)
        if (entry_is_unnamed(installs, wheels->wheel_entries.items[i]))
            list_add(installs->arena, &unrecorded->wheel_entries, wheels->wheel_entries.items[i]);
    if (arena_ok(installs->arena))
        installs->unrecorded_wheels = unrecorded;
    return unrecorded;
}

Installation *wheels_at(Installs *installs, const char *entry) {
    entry = disk_real(installs->disk, entry);
    Installation *wheels = map_get(&installs->installations, entry);
    if (wheels)
        return wheels;
    wheels = new_installation(installs, entry);
    if (wheels)
        list_add(installs->arena, &wheels->wheel_entries, entry);
    map_put(installs->arena, &installs->installations, entry, wheels);
    return wheels;
}

Root *wheel_root(Installs *installs, Installation *wheels, const char *entry, Match at) {
    Root *root = wheels ? map_get(&wheels->wheel_roots, at.path) : NULL;
    if (root)
        return root;
    root = new_root(installs, wheels, at, LAYOUT_WHEEL);
    if (root) {
        root->records = entry;
        map_put(installs->arena, &wheels->wheel_roots, at.path, root);
    }
    return root;
}

static void add_wheel_roots(Installs *installs, Installation *wheels, const char *entry,
                            const Component *component, Listing listing, const char *pattern,
                            List *roots) {
    /* Most entries lack most folders, and this is the quickest way to learn that. */
    if (strcspn(pattern, "/") <= strcspn(pattern, "#*") && listing_lacks(listing, pattern))
        return;
    List matches = pattern_expand(installs->disk, entry, pattern);
    FOR_EACH (const Match, match, matches) {
        if (wheels == installs->sys_path_wheels &&
            !wheel_is_recorded(installs, entry, component, *match) &&
            entry_is_unnamed(installs, entry))
            continue;
        const char *below = path_after(match->path, entry);
        const char *path = below
                               ? path_join(installs->arena, disk_real(installs->disk, entry), below)
                               : match->path;
        list_add(installs->arena, roots,
                 wheel_root(installs, wheels, entry, (Match){path, match->cuda}));
    }
}

List installation_roots(Installs *installs, Installation *installation,
                        const Component *component) {
    if (!installation->wheel_entries.count || !arena_ok(installs->arena))
        return installation->roots;
    const List *known = map_get(&installation->roots_by_component, component->name);
    if (known)
        return *known;
    List roots = {0};
    FOR_EACH (const char, entry, installation->wheel_entries) {
        /* One listing answers for every component, and is needed for the dist-info names too. */
        Listing listing = disk_list(installs->disk, entry);
        if (listing.flaw == FLAW_NO_FOLDER ||
            (listing.flaw && disk_status(installs->disk, entry).type != FILE_FOLDER))
            continue;
        FOR_EACH (const char, pattern, component->wheel_dirs) {
            add_wheel_roots(installs, installation, entry, component, listing, pattern, &roots);
            /* Some wheels, as some build systems unpack them, lack the "nvidia" level. */
            const char *bare = text_after(pattern, "nvidia/");
            if (bare && !strchr(bare, '#'))
                add_wheel_roots(installs, installation, entry, component, listing, bare, &roots);
        }
    }
    /* Most named roots hold no wheel, and there may be thousands. */
    if (!roots.count && installation->path)
        return roots;
    return map_put_list(installs->arena, &installation->roots_by_component, component->name, roots);
}

const char *sys_path_entry_at(Installs *installs, const char *folder) {
    Installation *wheels = wheels_on_sys_path(installs);
    if (!wheels || !installs_use(installs, SOURCE_WHEEL))
        return NULL;
    Map index = wheels->entries_by_identity;
    for (size_t i = index.count ? 0 : wheels->wheel_entries.count; i-- > 0;) {
        const char *entry = wheels->wheel_entries.items[i];
        if (disk_status(installs->disk, entry).type == FILE_FOLDER)
            map_put(installs->arena, &index, disk_identity(installs->disk, entry), entry);
    }
    if (arena_ok(installs->arena))
        wheels->entries_by_identity = index;
    return map_get(&index, disk_identity(installs->disk, folder));
}
