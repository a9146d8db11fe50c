/* Linked into the sanitized extension with --wrap, so that a test can count its allocations and
   make any one of them fail. allocation_sweep.py has the other half. */
#include <execinfo.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#define EXPORTED __attribute__((visibility("default")))

enum {
    STACK_DEPTH = 13
};

/* NOLINTBEGIN(misc-use-internal-linkage): ctypes looks these up by name. */
EXPORTED atomic_long blocks_in_use;
EXPORTED atomic_long allocations_made;
EXPORTED long first_to_fail = -1;
EXPORTED long last_to_fail = -1;

/* If set, it is given a hash of each allocation's call stack. */
EXPORTED uintptr_t *call_stacks;
EXPORTED long call_stack_room;
/* NOLINTEND(misc-use-internal-linkage) */

static uintptr_t call_stack(void) {
    void *frames[STACK_DEPTH];
    uintptr_t hash = 0;
    for (int i = backtrace(frames, STACK_DEPTH); i-- > 0;)
        hash = hash * 1000003 + (uintptr_t)frames[i];
    return hash;
}

static int must_fail(void) {
    long number = allocations_made++;
    if (call_stacks && number < call_stack_room)
        call_stacks[number] = call_stack();
    return number >= first_to_fail && number <= last_to_fail;
}

static void *counted(void *block) {
    blocks_in_use += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage): the linker's names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void __real_free(void *block);

void *__wrap_malloc(size_t size) {
    return must_fail() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return must_fail() ? NULL : counted(__real_calloc(count, size));
}

void __wrap_free(void *block) {
    blocks_in_use -= block != NULL;
    __real_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage) */
