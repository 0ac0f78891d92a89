/* y = x + 1, by variants that harm each other, that fail now and then, or that leave processes. */
#include <breakeven/plugin.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool spoilt; /* stands for a stray write, which only a new process undoes */

static void describe(be_call *call)
{
    be_input(call, "x", BE_U32, call->size);
    be_output(call, "y", BE_U32, call->size);
}

static void add(be_call *call, uint32_t amount)
{
    const uint32_t *const x = call->data[0];
    uint32_t *const y = call->data[1];
    for (size_t i = 0; i < call->size; i++)
        y[i] = x[i] + amount;
}

static void right(be_call *call)
{
    add(call, 1);
}

static void trusting(be_call *call)
{
    add(call, spoilt ? 2 : 1);
}

static void spoils(be_call *call)
{
    spoilt = true;
    right(call);
}

static void only_size_1(be_call *call)
{
    if (call->size != 1)
        be_decline(call, "not my size");
}

static void not_size_1(be_call *call)
{
    if (call->size == 1)
        be_decline(call, "not my size");
}

/* True once in a folder, whatever the process. */
static bool is_first_time(void)
{
    const int mark = open("has-happened", O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR);
    return mark >= 0 && close(mark) == 0;
}

static void wrong_once_ever(be_call *call)
{
    add(call, is_first_time() ? 2 : 1);
}

static void terminates_once_ever(be_call *call)
{
    if (is_first_time())
        raise(SIGTERM);
    right(call);
}

static void kills_itself(be_call *call)
{
    (void)call;
    raise(SIGKILL);
}

static void hangs(be_call *call)
{
    while (call)
        pause();
}

static void tell(const char *path, pid_t process)
{
    FILE *const file = fopen("draft", "we");
    if (file && fprintf(file, "%d", process) > 0 && fclose(file) == 0)
        rename("draft", path);
}

/* The first call tells the test which process to disturb, and lasts until the test is ready. */
static void waits(be_call *call)
{
    if (is_first_time()) {
        tell("worker", getpid());
        while (access("go-on", F_OK) != 0)
            usleep(1000);
    }
    right(call);
}

/* As a daemon starts: in a session of its own, from a parent that exits at once. */
static void start_daemon(be_call *call)
{
    (void)call;
    if (fork() == 0) {
        if (setsid() > 0 && fork() == 0) {
            tell("daemon", getpid());
            sleep(60);
        }
        _exit(0);
    }
    while (access("daemon", F_OK) != 0)
        usleep(1000);
}

static const be_param params[] = {
    {.name = "tile", .kind = BE_INTEGER, .flags = BE_PER_VARIANT, .fallback = "1"}};

static const be_variant variants[] = {
    {.name = "serial", .run = right},
    {.name = "trusting", .run = trusting},
    {.name = "trusting_too", .run = trusting},
    {.name = "trusting_later", .run = trusting, .describe = not_size_1},
    {.name = "spoils", .run = spoils},
    {.name = "spoils_too", .run = spoils},
    {.name = "spoils_earlier", .run = spoils, .describe = only_size_1},
    {.name = "wrong_once_ever", .run = wrong_once_ever},
    {.name = "terminates_once_ever", .run = terminates_once_ever},
    {.name = "kills_itself", .run = kills_itself},
    {.name = "hangs", .run = hangs, .params = "tile"},
    {.name = "waits", .run = waits},
    {.name = "daemon", .run = waits, .setup = start_daemon},
};

BE_PLUGIN(.name = "neighbours", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .reference = right)
