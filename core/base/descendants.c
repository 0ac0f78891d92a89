#include "base/descendants.h"

#include "base/text.h"

#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static be_arena lasting;
static be_words spared;

/* Their process ids, as text. Each thread has a list of its own. */
static be_words list_children(be_arena *arena)
{
    be_words children = {0};
    glob_t lists = {0};
    glob("/proc/self/task/*/children", GLOB_NOSORT, NULL, &lists);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *const list = fopen(lists.gl_pathv[i], "re");
        if (!list)
            continue;
        for (char id[16]; fscanf(list, "%15s", id) == 1;)
            be_words_add(arena, &children, be_strdup(arena, id));
        fclose(list);
    }
    globfree(&lists);
    return children;
}

void be_adopt_descendants(void)
{
    spared = list_children(&lasting);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void be_end_descendants(void)
{
    for (bool found = true; found;) {
        be_arena arena = {0};
        const be_words children = list_children(&arena);
        found = false;
        for (size_t i = 0; i < children.count; i++) {
            const pid_t child = (pid_t)strtol(children.items[i], NULL, 10);
            if (be_words_find(spared, children.items[i]) >= 0 || kill(child, SIGKILL) != 0)
                continue;
            found = true;
            while (waitpid(child, NULL, __WALL) < 0 && errno == EINTR)
                continue;
        }
        be_arena_free(&arena);
    }
}
