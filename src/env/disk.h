/* The disk as one locater sees it: each question is asked once, so its answers never change. */
#pragma once

#include "base/map.h"
#include "binary/binary.h"

typedef struct {
    Arena *arena;
    const char *sysroot; /* or NULL */
    Watch watch;
    Map statuses, identities, listings, real_paths, links, libraries, misses, confined, runnable;
} Disk;

typedef struct ListingGroups ListingGroups;

typedef struct {
    Strings names; /* in no order: listing_from gives them sorted */
    ListingGroups *groups;
    Flaw flaw;
} Listing;

typedef struct {
    const char *path;
    Binary binary; /* its flaw may also be FLAW_STUB */
} LibraryFile;

FileStatus disk_status(Disk *disk, const char *path);
bool disk_has_folder(Disk *disk, const char *folder, const char *relative);

/* Text that is equal for two paths just when they lead to one file or folder. */
const char *disk_identity(Disk *disk, const char *path);
Listing disk_list(Disk *disk, const char *folder);

/* listing_lacks, if the folder has been listed already. */
bool disk_known_absent(const Disk *disk, const char *folder, const char *name);

/* A name was not in this folder. After a few, the folder is listed, which answers for the rest. */
void disk_note_miss(Disk *disk, const char *folder);

bool disk_may_run(Disk *disk, const char *path);

/* Fails the arena if the user has pressed Ctrl-C. Each question to the disk does this. */
static inline void disk_heed_interrupt(Disk *disk) {
    os_watch(disk->arena, &disk->watch);
}

/* sysroot.c. Where a path in the sysroot leads, taking its links as that system would. It is the
   path itself unless the host would take one of them elsewhere. */
const char *disk_confined(Disk *disk, const char *path);

/* The names in a listing that start with `prefix`. It shares the listing's memory. */
Strings listing_from(Listing listing, const char *prefix);
/* Whether it shows that the name, or its first piece, is not there. */
bool listing_lacks(Listing listing, const char *name);

/* With all links resolved; a link that leads nowhere stays as it is. */
const char *disk_real(Disk *disk, const char *path);

/* What a link holds; NULL if it is no link. */
const char *disk_link(Disk *disk, const char *path);

/* Where a link leads; the path itself, at the cost of one call, if it is no link. */
const char *disk_target(Disk *disk, const char *path);
const LibraryFile *disk_library(Disk *disk, const char *path);

/* Whether a small file holds this text. A large one is not read, and does not. */
bool disk_mentions(Disk *disk, const LibraryFile *file, const char *text);

/* Its SONAME, else its file name: what the loader will know it by. */
static inline const char *library_file_name(const LibraryFile *file) {
    return file->binary.soname ? file->binary.soname : path_name(file->path);
}

static inline bool same_file(FileStatus first, FileStatus second) {
    return first.type == second.type && (first.type == FILE_REGULAR || first.type == FILE_FOLDER) &&
           first.device == second.device && first.inode == second.inode;
}
