/* Structs to JSON and back, from a table with one row for each field. For example:
 *
 *     static const be_field pet_fields[] = {
 *         BE_FIELD(pet, name, "name"),
 *         BE_FIELD(pet, legs, "legs", .most = 8, .optional = true),
 *         BE_LIST(pet, toys, toy_count, "toys", .fields = toy_fields),
 *         {0}};
 *
 * The member's C type decides its JSON type, so the two always agree. */
#pragma once

#include "base/arena.h"

#include <jansson.h>
#include <stdint.h>

typedef enum be_field_type {
    BE_FIELD_BOOL,
    BE_FIELD_I32,
    BE_FIELD_U32, /* enums too */
    BE_FIELD_U64,
    BE_FIELD_REAL,
    BE_FIELD_TEXT,
    BE_FIELD_STRUCT
} be_field_type;

/* For a member whose JSON has a shape that a table cannot describe. */
typedef struct be_codec {
    json_t *(*encode)(const void *member);
    bool (*decode)(be_arena *arena, const json_t *json, void *member);
} be_codec;

typedef struct be_field {
    const char *name;
    size_t offset, size; /* of the member; for a list, the size is that of one item */
    size_t count_offset;
    size_t most_items; /* unless 0, the list must have from one item to this many */
    be_field_type type;
    bool is_list;
    bool is_set; /* a uint32_t with one bit for each of `words`, stored as a list of them */
    /* Left out while it is zero, NULL or empty. If missing or null, it keeps its value. */
    bool optional;
    bool or_empty;                     /* an optional text that is read as "" if it is missing */
    bool whole;                        /* a double that is stored as an integer */
    int digits;                        /* a double that is stored with so many significant digits */
    double least, most;                /* the numbers allowed; a `most` of 0 allows any */
    bool (*accepts)(const char *text); /* the texts allowed; NULL allows any */
    const void *words; /* for an enum or bool that is stored as a word: see BE_WORDS */
    size_t word_size;
    const struct be_field *fields; /* a struct needs one of these two */
    const be_codec *codec;
} be_field;

// clang-format off
#define BE_TYPE_OF(value)                                                                          \
    _Generic((value), bool: BE_FIELD_BOOL, int32_t: BE_FIELD_I32, uint32_t: BE_FIELD_U32,          \
             uint64_t: BE_FIELD_U64, double: BE_FIELD_REAL, const char *: BE_FIELD_TEXT,           \
             default: BE_FIELD_STRUCT)

/* After the members come the name in JSON, and then any other fields of be_field. */
#define BE_FIELD(owner, member, ...)                                                               \
    {.type = BE_TYPE_OF(((owner *)0)->member), .offset = offsetof(owner, member),                  \
     .size = sizeof(__typeof__(((owner *)0)->member)), .name = __VA_ARGS__}
#define BE_LIST(owner, items, count, ...)                                                          \
    {.type = BE_TYPE_OF(*((owner *)0)->items), .offset = offsetof(owner, items),                   \
     .size = sizeof(__typeof__(*((owner *)0)->items)), .is_list = true,                            \
     .count_offset = offsetof(owner, count), .name = __VA_ARGS__}
// clang-format on

#define BE_TEXT(...) BE_FIELD(__VA_ARGS__, .optional = true, .or_empty = true)

/* A table whose rows are, or begin with, their names. A NULL name ends it. */
#define BE_WORDS(table) .words = (table), .word_size = sizeof((table)[0])

json_t *be_encode(const be_field *fields, const void *object);

/* Copies one member from one object to another. Its texts and the items of a list are shared. */
void be_copy_field(const be_field *field, void *to, const void *from);

/* Copies all texts into the arena, and ignores what the table does not name. The error names the
 * first field that is missing or wrong. */
bool be_decode(be_arena *arena, const be_field *fields, const json_t *json, void *object,
               be_error *error);
