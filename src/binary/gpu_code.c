/* The section .nv_fatbin is a run of containers, and each of those a run of entries. */
#include "binary/gpu_code.h"

#define CONTAINER_MAGIC 0xBA55ED50U

enum {
    CONTAINER_HEADER_SIZE = 16,
    ENTRY_HEADER_SIZE = 48, /* as far as it is read */
    ALIGNMENT = 8,
    ENTRY_PTX = 1,
    ENTRY_CUBIN = 2,
    FLAG_ONE_GPU = 0x100000,
    FLAG_ONE_FAMILY = 0x200000,

    MAX_HEADERS = 200000,
    MAX_PARTS = 256,
    MAX_TARGETS = 64,       /* in one container */
    MAX_EMPTY_CUBIN = 4096, /* CUDA 13's are up to 2,300 bytes */
    MAX_CONSTANTS = 16 * 1024 * 1024,
    HIGHEST_ARCHITECTURE = 9999
};

typedef struct {
    Arena *arena;
    const Reader *reader;
    List *parts;
    size_t headers_read;
} Scan;

typedef struct {
    GpuTarget targets[MAX_TARGETS];
    size_t count;
    bool has_code;
} Container;

static const uint8_t *next_header(Scan *scan, Span rest, size_t size) {
    bool may_read = rest.size >= size && scan->headers_read++ < MAX_HEADERS;
    return may_read ? reader_range(scan->reader, rest.start, size) : NULL;
}

/* Takes a header and what it heads off the front, and gives the latter. False if they do not fit.
 */
static bool take_body(Span *rest, uint64_t header_size, uint64_t size, Span *body) {
    if (header_size > rest->size || size > rest->size - header_size)
        return false;
    *body = (Span){rest->start + header_size, size};
    *rest = (Span){body->start + size, rest->size - header_size - size};
    return true;
}

static bool same_target(const GpuTarget *first, const GpuTarget *second) {
    return first->number == second->number && first->suffix == second->suffix &&
           first->is_ptx == second->is_ptx && version_compare(first->version, second->version) == 0;
}

static void add_target(Container *container, const uint8_t *entry) {
    uint16_t kind = little16(entry);
    uint32_t number = little32(entry + 28);
    uint64_t flags = little64(entry + 40);
    if ((kind != ENTRY_PTX && kind != ENTRY_CUBIN) || !number || number > HIGHEST_ARCHITECTURE)
        return;
    GpuTarget target = {.number = (int)number,
                        .is_ptx = kind == ENTRY_PTX,
                        .version = {2, {little16(entry + 26), little16(entry + 24)}}};
    if (flags & (FLAG_ONE_GPU | FLAG_ONE_FAMILY))
        target.suffix = flags & FLAG_ONE_GPU ? 'a' : 'f';
    for (size_t i = 0; i < container->count; i++)
        if (same_target(&container->targets[i], &target))
            return;
    if (container->count < MAX_TARGETS)
        container->targets[container->count++] = target;
}

static bool is_of_part(const Container *container, const GpuPart *part) {
    if (part->targets.count != container->count || part->has_code != container->has_code)
        return false;
    FOR_EACH (const GpuTarget, target, part->targets)
        if (!same_target(target, &container->targets[target_index]))
            return false;
    return true;
}

static void add_container(Scan *scan, const Container *container) {
    FOR_EACH (GpuPart, part, *scan->parts) {
        if (is_of_part(container, part)) {
            part->containers++;
            return;
        }
    }
    if (!container->count || scan->parts->count >= MAX_PARTS)
        return;
    GpuPart part = {.containers = 1, .has_code = container->has_code};
    for (size_t i = 0; i < container->count; i++)
        list_add(scan->arena, &part.targets, ARENA_COPY(scan->arena, container->targets[i]));
    list_add(scan->arena, scan->parts, ARENA_COPY(scan->arena, part));
}

/* Each function of a cubin has a section ".text.NAME". One that is compressed does not tell. */
static bool is_empty_cubin(const Reader *reader, Span code) {
    char bytes[MAX_EMPTY_CUBIN];
    size_t size = (size_t)code.size;
    return code.size <= sizeof bytes && reader_copy(reader, code.start, bytes, size) &&
           text_find(bytes, size, "\177ELF") == bytes && !text_find(bytes, size, ".text.");
}

static void read_container(Scan *scan, Span rest) {
    Container container = {0};
    const uint8_t *entry;
    Span code;
    while ((entry = next_header(scan, rest, ENTRY_HEADER_SIZE)) != NULL &&
           little32(entry + 4) >= ENTRY_HEADER_SIZE &&
           take_body(&rest, little32(entry + 4), little64(entry + 8), &code)) {
        add_target(&container, entry);
        container.has_code = container.has_code || !is_empty_cubin(scan->reader, code);
    }
    add_container(scan, &container);
}

List gpu_code_parse(Arena *arena, const Reader *reader, Span section) {
    List parts = {0};
    Scan scan = {arena, reader, &parts, 0};
    const uint8_t *header;
    Span body;
    while ((header = next_header(&scan, section, CONTAINER_HEADER_SIZE)) != NULL) {
        /* The linker may pad between containers. */
        if (!little64(header))
            take_body(&section, ALIGNMENT, 0, &body);
        else if (little32(header) == CONTAINER_MAGIC &&
                 little16(header + 6) >= CONTAINER_HEADER_SIZE &&
                 take_body(&section, little16(header + 6), little64(header + 8), &body))
            read_container(&scan, body);
        else
            break;
    }
    return parts;
}

static bool scan_file(Arena *arena, const char *path, List *parts) {
    OsFile file;
    if (!os_open(arena, path, &file))
        return false;
    Arena scratch = {0};
    Reader reader = reader_of_file(&scratch, &file);
    Span section = (os_family == OS_WINDOWS ? pe_section : elf_section)(&reader, ".nv_fatbin");
    if (parts)
        *parts = gpu_code_parse(arena, &reader, section);
    os_close(&file);
    arena_release_into(&scratch, arena);
    return section.size > 0;
}

List gpu_code_read(Arena *arena, const char *path) {
    List parts = {0};
    scan_file(arena, path, &parts);
    return parts;
}

bool gpu_code_present(Arena *arena, const char *path) {
    return scan_file(arena, path, NULL);
}

Version gpu_compiler_release(Arena *arena, const char *path) {
    static const char marker[] = "Cuda compilation tools, release ";
    Arena scratch = {0};
    size_t size = 0;
    const char *bytes = file_constants(&scratch, path, MAX_CONSTANTS, &size);
    const char *found = text_find(bytes, size, marker);
    Version release = found ? version_of(found + strlen(marker)) : (Version){0};
    arena_release_into(&scratch, arena);
    return release;
}
