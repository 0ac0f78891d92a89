#include "base/schema.h"

#include "base/json.h"
#include "base/numbers.h"

#include <math.h>
#include <string.h>

static const char *word_at(const be_field *field, size_t index)
{
    return *(const char *const *)((const char *)field->words + index * field->word_size);
}

static json_t *encode_real(const be_field *field, double value)
{
    if (field->whole)
        return json_integer(value >= 0 && value < (double)INT64_MAX ? llround(value) : 0);
    return json_real(field->digits ? be_significant(value, field->digits) : value);
}

static json_t *encode_set(const be_field *field, uint32_t bits)
{
    json_t *const json = json_array();
    for (size_t i = 0; word_at(field, i); i++)
        if (bits & 1U << i)
            json_array_append_new(json, json_string(word_at(field, i)));
    return json;
}

static json_t *encode_value(const be_field *field, const void *value)
{
    if (field->codec)
        return field->codec->encode(value);
    if (field->is_set)
        return encode_set(field, *(const uint32_t *)value);
    if (field->words && field->type == BE_FIELD_BOOL)
        return json_string(word_at(field, *(const bool *)value));
    if (field->words)
        return json_string(word_at(field, *(const uint32_t *)value));
    switch (field->type) {
    case BE_FIELD_BOOL:
        return json_boolean(*(const bool *)value);
    case BE_FIELD_I32:
        return json_integer(*(const int32_t *)value);
    case BE_FIELD_U32:
        return json_integer(*(const uint32_t *)value);
    case BE_FIELD_U64:
        return json_integer((json_int_t)(*(const uint64_t *)value));
    case BE_FIELD_REAL:
        return encode_real(field, *(const double *)value);
    case BE_FIELD_TEXT:
        return be_json_text(*(const char *const *)value);
    default:
        return be_encode(field->fields, value);
    }
}

static bool is_empty(const be_field *field, const json_t *json)
{
    if (field->words && json_is_string(json))
        return strcmp(json_string_value(json), word_at(field, 0)) == 0;
    return !json_is_true(json) && json_number_value(json) == 0 && json_string_length(json) == 0 &&
           json_array_size(json) == 0 && json_object_size(json) == 0;
}

json_t *be_encode(const be_field *fields, const void *object)
{
    json_t *const json = json_object();
    for (const be_field *field = fields; field->name; field++) {
        const void *const member = (const char *)object + field->offset;
        json_t *const value = field->is_list ? json_array() : encode_value(field, member);
        if (field->is_list) {
            const char *const items = *(const char *const *)member;
            const size_t count = *(const size_t *)((const char *)object + field->count_offset);
            for (size_t i = 0; i < count; i++)
                json_array_append_new(value, encode_value(field, items + i * field->size));
        }
        if (!field->optional || !is_empty(field, value))
            json_object_set(json, field->name, value);
        json_decref(value);
    }
    return json;
}

void be_copy_field(const be_field *field, void *to, const void *from)
{
    void *const member = (char *)to + field->offset;
    const void *const source = (const char *)from + field->offset;
    if (field->is_list) {
        memmove(member, source, sizeof(void *));
        memmove((char *)to + field->count_offset, (const char *)from + field->count_offset,
                sizeof(size_t));
    } else if (field->fields) {
        for (const be_field *part = field->fields; part->name; part++)
            be_copy_field(part, member, source);
    } else {
        memmove(member, source, field->size);
    }
}

/* An unknown word is ignored in a set or an optional field, since a later release may have more. */
static bool decode_word(const be_field *field, const char *word, void *value)
{
    for (uint32_t i = 0; word && word_at(field, i); i++) {
        if (strcmp(word_at(field, i), word) != 0)
            continue;
        if (field->type == BE_FIELD_BOOL)
            *(bool *)value = i != 0;
        else if (field->is_set)
            *(uint32_t *)value |= 1U << i;
        else
            *(uint32_t *)value = i;
        return true;
    }
    return word && field->optional;
}

static bool decode_number(const be_field *field, const json_t *json, void *value)
{
    const double number = json_number_value(json);
    const json_int_t integer = json_integer_value(json);
    if (field->most != 0 && (number < field->least || number > field->most))
        return false;
    switch (field->type) {
    case BE_FIELD_REAL:
        *(double *)value = number;
        return json_is_number(json);
    case BE_FIELD_I32:
        *(int32_t *)value = (int32_t)integer;
        return json_is_integer(json) && integer >= INT32_MIN && integer <= INT32_MAX;
    case BE_FIELD_U32:
        *(uint32_t *)value = (uint32_t)integer;
        return json_is_integer(json) && integer >= 0 && integer <= UINT32_MAX;
    default: /* JSON's integers are signed, so a hash may travel as a negative one. */
        *(uint64_t *)value = (uint64_t)integer;
        return json_is_integer(json);
    }
}

static bool decode_value(be_arena *arena, const be_field *field, const json_t *json, void *value,
                         be_error *error)
{
    bool valid = false;
    if (field->codec) {
        valid = json && field->codec->decode(arena, json, value);
    } else if (field->is_set) {
        valid = json_is_array(json);
        for (size_t i = 0; i < json_array_size(json); i++)
            decode_word(field, json_string_value(json_array_get(json, i)), value);
    } else if (field->words) {
        valid = decode_word(field, json_string_value(json), value);
    } else if (field->type == BE_FIELD_STRUCT) {
        if (json_is_object(json))
            return be_decode(arena, field->fields, json, value, error);
    } else if (field->type == BE_FIELD_TEXT) {
        valid =
            json_is_string(json) && (!field->accepts || field->accepts(json_string_value(json)));
        if (valid)
            *(const char **)value = be_strdup(arena, json_string_value(json));
    } else if (field->type == BE_FIELD_BOOL) {
        valid = json_is_boolean(json);
        *(bool *)value = json_is_true(json);
    } else {
        valid = decode_number(field, json, value);
    }
    return valid || be_error_set(error, "\"%s\" is missing, wrong or too large", field->name);
}

static bool decode_list(be_arena *arena, const be_field *field, const json_t *json, char *object,
                        be_error *error)
{
    const size_t count = json_array_size(json);
    if (!json_is_array(json) || (field->most_items && (count == 0 || count > field->most_items)))
        return be_error_set(error, "\"%s\" is missing, or is an empty or too long list",
                            field->name);
    char *const items = be_alloc(arena, count, field->size);
    *(void **)(object + field->offset) = items;
    *(size_t *)(object + field->count_offset) = count;
    for (size_t i = 0; i < count; i++)
        if (!decode_value(arena, field, json_array_get(json, i), items + i * field->size, error))
            return false;
    return true;
}

bool be_decode(be_arena *arena, const be_field *fields, const json_t *json, void *object,
               be_error *error)
{
    for (const be_field *field = fields; field->name; field++) {
        const json_t *const value = json_object_get(json, field->name);
        if (field->or_empty)
            *(const char **)((char *)object + field->offset) = "";
        if (field->optional && (!value || json_is_null(value)))
            continue;
        if (field->is_list
                ? !decode_list(arena, field, value, object, error)
                : !decode_value(arena, field, value, (char *)object + field->offset, error))
            return false;
    }
    return true;
}
