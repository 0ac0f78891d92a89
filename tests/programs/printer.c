/* Prints each argument on a line. A few words stand for something else, or for a fault. */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *const word = argv[i];
        cpu_set_t cpus;
        if (strcmp(word, "cpus") == 0 && sched_getaffinity(0, sizeof cpus, &cpus) == 0)
            printf("%d %s\n", CPU_COUNT(&cpus), getenv("OMP_PLACES") ? "placed" : "free");
        else if (strcmp(word, "pid") == 0)
            printf("process %d\n", getpid());
        else if (word[0] == '@')
            puts(getenv(word + 1) ? getenv(word + 1) : "unset");
        else if (strcmp(word, "fail") == 0)
            return fputs("out of luck\n", stderr) > 0 ? 3 : 4;
        else if (strcmp(word, "abort") == 0)
            raise(SIGABRT);
        else if (strcmp(word, "hang") == 0)
            pause();
        else
            puts(word);
        while (strcmp(word, "flood") == 0)
            puts(word);
    }
    return 0;
}
