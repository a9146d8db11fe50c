#include "os/os.h"
#include "os/posix_gate.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <sys/auxv.h>

typedef struct {
    Arena *arena;
    List modules;
} Walk;

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers. */
static const char *mapped_text(const struct dl_phdr_info *module, ElfW(Sxword) tag) {
    const ElfW(Dyn) *entry = NULL;
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = (const ElfW(Dyn) *)(module->dlpi_addr + module->dlpi_phdr[i].p_vaddr);
    const ElfW(Dyn) *wanted = NULL;
    ElfW(Addr) strings = 0;
    for (; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag)
            wanted = entry;
        else if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
    }
    if (!wanted || !strings)
        return NULL;
    /* glibc has relocated the address, unless the table is read-only; musl has not. */
    if (strings < module->dlpi_addr)
        strings += module->dlpi_addr;
    return (const char *)(strings + wanted->d_un.d_val);
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* The loader holds a lock here, so this only copies. */
static int copy_module(struct dl_phdr_info *found, size_t size, void *context) {
    (void)size;
    Walk *walk = context;
    if (!found->dlpi_name || !*found->dlpi_name || text_after(found->dlpi_name, "linux-vdso"))
        return 0;
    LoadedModule *module = arena_alloc(walk->arena, sizeof *module);
    if (!module)
        return 1;
    const char *soname = mapped_text(found, DT_SONAME);
    const char *run_path = mapped_text(found, DT_RUNPATH);
    run_path = run_path ? run_path : mapped_text(found, DT_RPATH);
    module->run_path = run_path ? text_copy(walk->arena, run_path) : NULL;
    module->path = module->loader_name = text_copy(walk->arena, found->dlpi_name);
    module->name = soname ? text_copy(walk->arena, soname) : path_name(module->path);
    list_add(walk->arena, &walk->modules, module);
    return 0;
}

/* The working folder may have changed since a relative name was loaded; glibc remembers it. */
static const char *absolute_path(Arena *arena, const char *relative) {
#ifdef __GLIBC__
    char origin[2 * PATH_MAX];
    void *handle = dlopen(relative, RTLD_LAZY | RTLD_NOLOAD);
    bool known = handle && dlinfo(handle, RTLD_DI_ORIGIN, origin) == 0;
    if (handle)
        dlclose(handle);
    if (known)
        return path_join(arena, origin, path_name(relative));
#endif
    const char *path = path_absolute(arena, os_working_folder(arena), relative);
    return path ? path : relative;
}

List os_loaded_modules(Arena *arena) {
    Walk walk = {.arena = arena};
    /* A child forked during the walk would inherit the loader's list lock, held for ever. */
    gate_enter();
    dl_iterate_phdr(copy_module, &walk);
    gate_leave();
    FOR_EACH (LoadedModule, module, walk.modules)
        if (arena_ok(arena) && !path_is_absolute(module->path))
            module->path = absolute_path(arena, module->path);
    return walk.modules;
}

#ifdef __GLIBC__
/* Sanitizers and profilers wrap dlopen. The loader then takes the wrapper for the caller, and uses
   its run path in place of the library's own. */
static bool dlopen_is_wrapped(void) {
    Dl_info opener;
    Dl_info loader;
    return !dladdr(dlsym(RTLD_DEFAULT, "dlopen"), &opener) ||
           !dladdr(dlsym(RTLD_DEFAULT, "dlinfo"), &loader) || opener.dli_fbase != loader.dli_fbase;
}
#endif

/* Asked of the loader, which read LD_LIBRARY_PATH at start-up and ignores later changes. */
bool os_loader_folders(Arena *arena, Strings *folders) {
#ifdef __GLIBC__
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo sizes;
    if (!program || dlinfo(program, RTLD_DI_SERINFOSIZE, &sizes) != 0)
        return false;
    Dl_serinfo *search = arena_alloc(arena, sizes.dls_size + sizeof sizes);
    if (!search)
        return false;
    search->dls_size = sizes.dls_size;
    search->dls_cnt = sizes.dls_cnt;
    if (dlinfo(program, RTLD_DI_SERINFO, search) != 0)
        return false;
    const Dl_serpath *entries = search->dls_serpath;
    for (unsigned i = 0; i < search->dls_cnt; i++)
        list_add(arena, folders, entries[i].dls_name);
    return !dlopen_is_wrapped();
#else
    (void)arena;
    (void)folders;
    return false;
#endif
}

#if defined(__x86_64__) && defined(__GLIBC__)
#include <cpuid.h>

/* Not __builtin_cpu_supports, which asks at import. In a virtual machine each question is slow. */
static bool is_later_intel(void) {
    unsigned eax = 0, vendor = 0, features = 0, later_features = 0, unused = 0;
    return __get_cpuid(0, &eax, &vendor, &unused, &unused) && vendor == signature_INTEL_ebx &&
           __get_cpuid(1, &eax, &unused, &features, &unused) && features & bit_FMA &&
           __get_cpuid_count(7, 0, &eax, &later_features, &unused, &unused) &&
           later_features & bit_AVX2 && later_features & bit_BMI2;
}
#endif

const char *os_loader_platform(void) {
#if defined(__x86_64__) && defined(__GLIBC__)
    /* glibc's own name for Intel's later processors. */
    if (is_later_intel())
        return "haswell";
#endif
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives addresses as numbers. */
    return (const char *)getauxval(AT_PLATFORM);
}

static int open_mode(unsigned flags) {
    int mode = flags & LOAD_GLOBAL ? RTLD_GLOBAL : RTLD_LOCAL;
#ifdef RTLD_DEEPBIND
    if (flags & LOAD_DEEPBIND)
        mode |= RTLD_DEEPBIND;
#endif
    return mode;
}

/* RTLD_NOW makes a missing symbol an error here, and not the end of the process later. */
void *os_load(Arena *arena, const char *path, unsigned flags, const char **error) {
    void *handle = dlopen(path, (flags & LOAD_LAZY ? RTLD_LAZY : RTLD_NOW) | open_mode(flags));
    if (!handle) {
        const char *words = dlerror();
        *error = text_copy(arena, words ? words : "the loader gave no reason");
    }
    return handle;
}

/* dlerror names them. */
Strings os_unnamed_missing_imports(Arena *arena, const char *path, Strings imports) {
    (void)arena;
    (void)path;
    (void)imports;
    return (Strings){0};
}

void *os_loaded_handle(Arena *arena, const char *loader_name, unsigned flags) {
    (void)arena;
    return dlopen(loader_name, RTLD_LAZY | RTLD_NOLOAD | open_mode(flags));
}

void *os_symbol(void *handle, const char *name) {
    return dlsym(handle, name);
}
