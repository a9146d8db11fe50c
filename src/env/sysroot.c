/* Links in an unpacked image, such as those of /etc/alternatives, mean the image's own root. */
#include "env/disk.h"

#include "catalog/layouts.h"

static const char *below_sysroot(Disk *disk, const char *path) {
    const char *roots[] = {disk->sysroot, disk_real(disk, disk->sysroot)};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (path_is_under(path, roots[i]))
            return path + strlen(roots[i]);
    return NULL;
}

/* Elsewhere under the sysroot lie the user's own files, whose links mean what they say. */
static bool is_in_image(Disk *disk, const char *path) {
    const char *below = below_sysroot(disk, path);
    return below && *below == '/' &&
           text_has_slice(system_folders, below + 1, strcspn(below + 1, "/"));
}

static const char *confined(Disk *disk, const char *path, int depth) {
    enum {
        MOST_DEPTH = 64
    };
    Arena *arena = disk->arena;
    const char *known = is_in_image(disk, path) ? map_get(&disk->confined, path) : path;
    if (known || depth > MOST_DEPTH)
        return known ? known : "";
    const char *parent = confined(disk, path_parent(arena, path), depth + 1);
    const char *place = *parent ? path_join(arena, parent, path_name(path)) : "";
    const char *target = disk_link(disk, place);
    const char *on_host = target ? path_absolute(arena, parent, target) : NULL;
    if (on_host) {
        bool leaves = path_is_absolute(target) && !below_sysroot(disk, on_host);
        const char *inside =
            confined(disk, leaves ? path_join(arena, disk->sysroot, on_host) : on_host, depth + 1);
        place = text_equal(inside, on_host) ? place : inside;
    }
    map_put(arena, &disk->confined, text_copy(arena, path), place);
    return place;
}

const char *disk_confined(Disk *disk, const char *path) {
    return disk->sysroot && os_family == OS_LINUX ? confined(disk, path, 0) : path;
}
