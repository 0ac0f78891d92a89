#include "base/names.h"

#include "base/numbers.h"

#include <string.h>

enum { LONGEST_LIST = 8 };

/* The slot that holds the text, or the empty one where it would go. */
static size_t *slot_of(const be_names *names, const char *text)
{
    size_t at = be_hash_text(BE_HASH_START, text) % names->slot_count;
    while (names->slots[at] && strcmp(names->items[names->slots[at] - 1], text) != 0)
        at = (at + 1) % names->slot_count;
    return &names->slots[at];
}

size_t be_names_find(const be_names *names, const char *text)
{
    const size_t slot = names->count > 0 ? *slot_of(names, text) : 0;
    return slot > 0 ? slot - 1 : names->count;
}

size_t be_names_add(be_arena *arena, be_names *names, const char *text)
{
    if (2 * names->count >= names->slot_count) {
        names->slot_count = 4 * names->count + 3;
        names->slots = BE_NEW(arena, size_t, names->slot_count);
        for (size_t i = 0; i < names->count; i++)
            *slot_of(names, names->items[i]) = i + 1;
    }
    size_t *const slot = slot_of(names, text);
    if (*slot == 0) {
        *BE_PUSH(arena, names->items, names->count) = be_strdup(arena, text);
        *slot = names->count;
    }
    return *slot - 1;
}

const char *be_names_list(be_arena *arena, const be_names *names)
{
    const size_t shown = names->count > LONGEST_LIST ? LONGEST_LIST - 2 : names->count;
    const char *list = "";
    for (size_t i = 0; i < shown; i++)
        list = be_join(arena, list, i + 1 == names->count ? " and " : ", ", names->items[i]);
    if (shown < names->count)
        list = be_format(arena, "%s and %zu more", list, names->count - shown);
    return list;
}

const char *be_join(be_arena *arena, const char *left, const char *separator, const char *right)
{
    return be_format(arena, "%s%s%s", left, left[0] && right[0] ? separator : "", right);
}

int be_term_index(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}
