#include "os/windows_names.h"

#include <errno.h>

static volatile LONG presses;

/* Windows calls the handlers from the newest to the oldest, so Python's comes after this one. */
static BOOL WINAPI count_and_pass_on(DWORD event) {
    if (event == CTRL_C_EVENT)
        InterlockedIncrement(&presses);
    return FALSE;
}

void os_watch(Arena *arena, Watch *watch) {
    enum {
        MILLISECONDS_FOR_PYTHON = 10
    };
    if (watch->is_listening && watch->presses != presses && arena_ok(arena)) {
        Sleep(MILLISECONDS_FOR_PYTHON);
        arena_fail(arena, EINTR);
    }
    if (watch->deadline >= 0 && watch_is_due(watch, (int64_t)GetTickCount64()))
        *watch = (Watch){.deadline = -1,
                         .presses = presses,
                         .is_listening = SetConsoleCtrlHandler(count_and_pass_on, TRUE) != 0};
}

void os_watch_end(Watch *watch) {
    if (watch->is_listening)
        SetConsoleCtrlHandler(count_and_pass_on, FALSE);
    *watch = (Watch){0};
}
