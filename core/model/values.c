#include "model/values.h"

#include "base/json.h"
#include "base/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

be_value be_default_value(const char *name, const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    const bool is_number = end != text && *end == '\0' && isfinite(number);
    return (be_value){
        .name = name, .text = text, .number = is_number ? number : (double)NAN, .is_default = true};
}

be_values be_values_make(be_arena *arena, be_value *items, size_t count)
{
    const char *label = "";
    for (size_t i = 0; i < count; i++)
        if (items[i].shown)
            label = be_join(arena, label, " ",
                            be_format(arena, "%s=%s", items[i].name, items[i].shown));
    return (be_values){label, items, count};
}

be_values be_values_with_threads(be_arena *arena, const be_values *values, uint32_t threads)
{
    be_value *const items = BE_NEW(arena, be_value, values->count + 1);
    for (size_t i = 0; i < values->count; i++)
        items[i] = values->items[i];
    const char *const text = be_format(arena, "%u", threads);
    items[values->count] =
        (be_value){.name = BE_THREADS, .text = text, .shown = text, .number = threads};
    return be_values_make(arena, items, values->count + 1);
}

const be_value *be_values_find(const be_values *values, const char *name)
{
    for (size_t i = 0; name && i < values->count; i++)
        if (strcmp(values->items[i].name, name) == 0)
            return &values->items[i];
    return NULL;
}

/* A file's absolute path changes with the checkout, so the path in the config is compared too. */
static bool same_value(const be_value *a, const be_value *b)
{
    if (strcmp(a->text, b->text) == 0)
        return true;
    if (!a->hash || !b->hash)
        return false;
    if (a->shown && b->shown)
        return strcmp(a->shown, b->shown) == 0;
    return a->shown == b->shown || strcmp(a->hash, b->hash) == 0;
}

static bool all_found_in(const be_values *values, const be_values *other, const char *ignored)
{
    for (size_t i = 0; i < values->count; i++) {
        const be_value *const value = &values->items[i];
        if (ignored && strcmp(value->name, ignored) == 0)
            continue;
        const be_value *const twin = be_values_find(other, value->name);
        if (twin ? !same_value(value, twin) : !value->is_default)
            return false;
    }
    return true;
}

bool be_equal_values_but(const be_values *a, const be_values *b, const char *name)
{
    return all_found_in(a, b, name) && all_found_in(b, a, name);
}

bool be_same_values(const be_values *a, const be_values *b)
{
    return be_equal_values_but(a, b, BE_THREADS);
}

bool be_equal_values(const be_values *a, const be_values *b)
{
    return be_equal_values_but(a, b, NULL);
}

bool be_equal_value(const be_value *a, const be_value *b)
{
    return a && b ? same_value(a, b) : a == b;
}

be_values be_values_without(be_arena *arena, const be_values *values, const char *name)
{
    const be_value *const unwanted = be_values_find(values, name);
    if (!unwanted)
        return *values;
    be_values rest = {0};
    for (size_t i = 0; i < values->count; i++)
        if (&values->items[i] != unwanted)
            *BE_PUSH(arena, rest.items, rest.count) = values->items[i];
    return be_values_make(arena, rest.items, rest.count);
}

void be_values_collect(be_arena *arena, be_values *taken, const be_value *value)
{
    bool is_new = value != NULL;
    for (size_t i = 0; is_new && i < taken->count; i++)
        is_new = !same_value(&taken->items[i], value);
    if (is_new)
        *BE_PUSH(arena, taken->items, taken->count) = *value;
}

static json_t *encode(const void *member)
{
    const be_values *const values = member;
    json_t *const json = json_object();
    for (size_t i = 0; i < values->count; i++) {
        const be_value *const value = &values->items[i];
        json_t *item = be_json_text(value->text);
        if (value->hash)
            item = json_pack("{so ss}", "path", item, "hash", value->hash);
        json_object_set_new(json, value->name, item);
    }
    json_object_del(json, BE_THREADS);
    return json;
}

static bool decode(be_arena *arena, const json_t *json, void *member)
{
    be_values *const values = member;
    *values = (be_values){.label = ""};
    json_t *const object = json_deep_copy(json); /* jansson walks only objects that may change */
    bool valid = json_is_object(object);
    const char *name = NULL;
    json_t *item = NULL;
    json_object_foreach(object, name, item) {
        const bool is_file = json_is_object(item);
        const char *const text = json_string_value(is_file ? json_object_get(item, "path") : item);
        valid &= text && (!is_file || be_text_in(item, "hash")[0]);
        be_value *const value = BE_PUSH(arena, values->items, values->count);
        *value = be_default_value(be_strdup(arena, name), be_strdup(arena, text ? text : ""));
        value->hash = is_file ? be_strdup(arena, be_text_in(item, "hash")) : NULL;
    }
    json_decref(object);
    return valid;
}

const be_codec be_values_codec = {encode, decode};

/* The label lists the values in order, and is read from its end. Only a file's path can hold
 * spaces. Any other value must appear there exactly as its `text`. */
void be_values_take_label(be_arena *arena, be_values *values, const char *label,
                          const be_values *defaults)
{
    values->label = label;
    char *const rest = be_format(arena, " %s", label);
    for (size_t i = values->count; i-- > 0;) {
        be_value *const value = &values->items[i];
        const char *const start = be_format(arena, " %s=", value->name);
        char *found = NULL;
        for (char *at = rest; (at = strstr(at, start)); at++)
            found = at;
        if (!found || (!value->hash && strcmp(found + strlen(start), value->text) != 0))
            continue;
        const be_value *const fallback = be_values_find(defaults, value->name);
        value->shown = found + strlen(start);
        value->is_default = fallback && strcmp(fallback->text, value->text) == 0;
        *found = '\0';
    }
}
