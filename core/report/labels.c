#include "report/labels.h"

#include "base/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_SHORTENED = 5 /* digits */ };

/* A path may hold spaces, so a setting begins only where a name and = follow one. */
static const char *next_setting(const char *label)
{
    for (const char *space = strchr(label, ' '); space; space = strchr(space + 1, ' '))
        if (space[1 + strspn(space + 1, "abcdefghijklmnopqrstuvwxyz0123456789_")] == '=')
            return space + 1;
    return label + strlen(label);
}

static const char *find_setting(const char *label, const char *name)
{
    for (; name && *label; label = next_setting(label))
        if (strncmp(label, name, strlen(name)) == 0 && label[strlen(name)] == '=')
            return label;
    return NULL;
}

const char *be_label_value(be_arena *arena, const char *label, const char *name)
{
    const char *const setting = find_setting(label, name);
    if (!setting)
        return NULL;
    const char *const value = setting + strlen(name) + 1;
    const char *const next = next_setting(setting);
    return be_format(arena, "%.*s", (int)(next - value) - (*next != '\0'), value);
}

const char *be_label_without(be_arena *arena, const char *label, const char *name)
{
    const char *const setting = find_setting(label, name);
    if (!setting)
        return label;
    const int before = setting > label ? (int)(setting - label) - 1 : 0;
    return be_join(arena, be_format(arena, "%.*s", before, label), " ", next_setting(setting));
}

const char *be_label_with(be_arena *arena, const char *label, const char *name, const char *value)
{
    const char *const setting = find_setting(label, name);
    if (!setting)
        return label;
    return be_join(arena, be_format(arena, "%.*s%s=%s", (int)(setting - label), label, name, value),
                   " ", next_setting(setting));
}

const char *be_setting_words(be_arena *arena, const char *label)
{
    static const char *const suffixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    const char *done = "";
    for (const char *equals = NULL; (equals = strchr(label, '='));) {
        const char *const value = equals + 1;
        const size_t digits = strspn(value, "0123456789");
        done = be_format(arena, "%s%.*s", done, (int)(value - label), label);
        label = value;
        uint64_t number = strtoull(value, NULL, 10);
        if (digits < FEWEST_SHORTENED || (value[digits] && value[digits] != ' ') ||
            number % 1000 == 0 || number % 1024 != 0)
            continue;
        size_t power = 0;
        for (; number % 1024 == 0; power++)
            number /= 1024;
        done = be_format(arena, "%s%" PRIu64 "%s", done, number, suffixes[power]);
        label += digits;
    }
    return be_format(arena, "%s%s", done, label);
}
