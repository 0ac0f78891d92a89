/* For the `libraries` hook of a peer whose library gives its version as numbers. */
#ifndef PLUGINS_LIBRARY_VERSION_H
#define PLUGINS_LIBRARY_VERSION_H

#include <stdio.h>

/* Gives a text such as "CUB 3.5.0", which lasts until the next call. */
static inline const char *library_version(const char *name, int major, int minor, int patch)
{
    static char text[64];
    snprintf(text, sizeof text, "%s %d.%d.%d", name, major, minor, patch);
    return text;
}

#endif
