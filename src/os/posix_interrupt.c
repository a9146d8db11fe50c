#include "os/os.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* Only the main thread listens, as only there does Python act on a signal or change its handler. */
static struct sigaction usual;
static atomic_bool has_come;

static void note_and_pass_on(int number) {
    usual.sa_handler(number);
    has_come = true;
}

static bool start_listening(void) {
    if (syscall(SYS_gettid) != getpid() || sigaction(SIGINT, NULL, &usual) != 0 ||
        usual.sa_flags & SA_SIGINFO || usual.sa_handler == SIG_DFL || usual.sa_handler == SIG_IGN)
        return false;
    struct sigaction ours = usual;
    ours.sa_handler = note_and_pass_on;
    has_come = false;
    return sigaction(SIGINT, &ours, NULL) == 0;
}

void os_watch(Arena *arena, Watch *watch) {

    if (watch->is_listening && has_come)
        arena_fail(arena, EINTR);
    struct timespec clock;
    if (watch->deadline < 0 || clock_gettime(CLOCK_MONOTONIC_COARSE, &clock) != 0)
        return;
    if (watch_is_due(watch, (int64_t)clock.tv_sec * 1000 + clock.tv_nsec / 1000000))
        *watch = (Watch){.deadline = -1, .is_listening = start_listening()};
}

void os_watch_end(Watch *watch) {
    if (watch->is_listening)
        sigaction(SIGINT, &usual, NULL);
    *watch = (Watch){0};
}
