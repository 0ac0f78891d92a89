/* The worker: the only process that loads plugins, OpenMP and CUDA. See protocol.h. */
#include "base/json.h"
#include "cpu/ceilings.h"
#include "cpu/memory.h"
#include "model/machine.h"
#include "worker/device.h"
#include "worker/loader.h"
#include "worker/memo.h"
#include "worker/profile.h"
#include "worker/trial.h"
#include "worker/visit.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

static json_t *error_to_json(const be_error *error)
{
    return json_pack("{so}", "error", be_json_text(error->text));
}

static json_t *serve_probe(const json_t *request, be_beacon *beacon)
{
    be_arena arena = {0};
    be_error error;
    be_beacon_enter(beacon, BE_PHASE_LOAD);
    const be_loaded *const plugin = be_load(&arena, be_text_in(request, "path"), &error);
    json_t *const reply = plugin ? be_loaded_to_json(plugin) : error_to_json(&error);
    be_arena_free(&arena);
    return reply;
}

static json_t *serve_gpu(const json_t *request, be_beacon *beacon)
{
    (void)beacon;
    be_error error;
    const be_device *const device =
        be_device_open((uint32_t)be_count_in(request, "device"), &error);
    return device ? be_device_to_json(device) : error_to_json(&error);
}

static json_t *serve_ceilings(const json_t *request, be_beacon *beacon)
{
    (void)beacon;
    be_error error;
    be_ceilings ceilings = {0};
    const size_t bytes = be_count_in(request, "bytes");
    void *const memory = be_host_map(bytes);
    bool measured = memory || be_error_set(&error, "out of memory");
    if (measured && json_object_get(request, "device"))
        measured = be_device_ceilings((uint32_t)be_count_in(request, "device"), memory, bytes,
                                      &ceilings, &error);
    else if (measured)
        be_measure_cpu_ceilings((int)be_count_in(request, "threads"), memory, bytes, &ceilings);
    if (memory)
        be_host_unmap(memory, bytes);
    return measured ? be_encode(be_ceilings_fields, &ceilings) : error_to_json(&error);
}

static json_t *serve(const json_t *request, be_beacon *beacon)
{
    static const struct {
        const char *op;
        json_t *(*serve)(const json_t *request, be_beacon *beacon);
    } servers[] = {{"probe", serve_probe},        {"gpu", serve_gpu},
                   {"ceilings", serve_ceilings},  {"describe", be_serve_describe},
                   {"measure", be_serve_measure}, {"profile", be_serve_profile},
                   {"try", be_serve_try},         {"audit", be_serve_audit},
                   {"expose", be_serve_expose}};
    for (size_t i = 0; i < BE_COUNT(servers); i++)
        if (strcmp(be_text_in(request, "op"), servers[i].op) == 0)
            return servers[i].serve(request, beacon);
    return json_pack("{ss}", "error", "the worker is from another release than harness");
}

static void *await_hang_up(void *unused)
{
    while (poll(&(struct pollfd){.fd = BE_CHANNEL_FD}, 1, -1) <= 0)
        continue;
    _exit(EXIT_FAILURE);
    return unused;
}

/* If it is gone already, the channel is closed and no request comes. Under a profiler or a
 * sanitizer our parent is that tool, so the supervisor's death sends us no signal. */
static void die_with_supervisor(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct ucred supervisor = {0};
    getsockopt(BE_CHANNEL_FD, SOL_SOCKET, SO_PEERCRED, &supervisor,
               &(socklen_t){sizeof supervisor});
    pthread_t thread;
    if (supervisor.pid != getppid() && pthread_create(&thread, NULL, await_hang_up, NULL) == 0)
        pthread_detach(thread);
}

int main(void)
{
    be_beacon *const beacon =
        mmap(NULL, sizeof *beacon, PROT_READ | PROT_WRITE, MAP_SHARED, BE_BEACON_FD, 0);
    FILE *const channel = fdopen(BE_CHANNEL_FD, "r");
    if (beacon == MAP_FAILED || !channel) {
        fputs("The worker is started by harness, and not by hand.\n", stderr);
        return EXIT_FAILURE;
    }
    for (int fd = BE_CHANNEL_FD; fd <= BE_MEMO_FD; fd++)
        fcntl(fd, F_SETFD, FD_CLOEXEC);
    die_with_supervisor();
    be_memo_open();

    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, channel) > 0) {
        json_t *const request = json_loads(line, 0, NULL);
        json_t *const reply = serve(request, beacon);
        json_decref(request);
        fflush(stdout); /* what a plugin printed */
        if (!be_write_line(BE_CHANNEL_FD, reply, BE_EXACT_DIGITS))
            break;
    }
    free(line);
    return EXIT_SUCCESS;
}
