/* INI libraries misread what people write: long lines, indented keys, empty sections and a quoted
 * `;`. So this file reads the lines itself, and leaves comments inside values to setting.c. */
#include "config/document.h"

#include "base/files.h"
#include "base/limits.h"
#include "base/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define KEY_PUNCTUATION "_.-"

typedef struct parser {
    be_arena *arena;
    const char *path;
    be_document *document;
    be_error *error;
    char *unread;
    int line_number;
    be_section *section;
    be_setting *setting; /* the one that a further line would continue */
    size_t indent;       /* of the latest key */
} parser;

static const char *here(const parser *parse)
{
    return be_format(parse->arena, "%s, line %d", parse->path, parse->line_number);
}

/* Like be_error_set, after the current line's place. */
BE_PRINTF(2) static bool fail(parser *parse, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    be_error_set(parse->error, "%s: %s", here(parse), be_vformat(parse->arena, format, args));
    va_end(args);
    return false;
}

be_setting *be_section_find(const be_section *section, const char *key)
{
    for (size_t i = 0; i < section->setting_count; i++)
        if (strcasecmp(section->settings[i].key, key) == 0)
            return &section->settings[i];
    return NULL;
}

const be_setting *be_scope_find(const be_scope *scope, const char *key)
{
    const be_setting *setting = be_section_find(scope->sets, key);
    if (!setting)
        setting = be_section_find(scope->section, key);
    return setting ? setting : be_section_find(&scope->document->global, key);
}

bool be_sets_read(be_arena *arena, be_words arguments, be_section *sets, be_error *error)
{
    *sets = (be_section){0};
    for (size_t i = 0; i < arguments.count; i++) {
        const char *const text = arguments.items[i];
        if (!be_is_printable(text))
            return be_error_set(error, "--set holds a control character or is not UTF-8");
        const char *const where = be_format(arena, "--set %s", be_excerpt(arena, text));
        const char *const equals = strchr(text, '=');
        if (!equals || equals == text)
            return be_error_set(error, "%s: expected KEY=VALUE", where);
        const char *const key = be_trimmed(arena, text, (size_t)(equals - text));
        be_setting *setting = be_section_find(sets, key);
        if (!setting)
            setting = BE_PUSH(arena, sets->settings, sets->setting_count);
        *setting = be_setting_make(arena, key, (be_line){where, equals + 1}, BE_FROM_SET, ".");
    }
    return true;
}

static const be_section *section_named(const be_document *document, const char *name)
{
    if (document->global.name && strcasecmp(name, document->global.name) == 0)
        return &document->global;
    for (size_t i = 0; i < document->section_count; i++)
        if (strcasecmp(name, document->sections[i].name) == 0)
            return &document->sections[i];
    return NULL;
}

static bool is_blank_or_comment(const char *text)
{
    return strchr("#;", text[strspn(text, BE_BLANKS)]) != NULL;
}

static bool open_section(parser *parse, const char *line)
{
    be_document *const document = parse->document;
    const char *const end = strchr(line, ']');
    if (!end || !is_blank_or_comment(end + 1))
        return fail(parse, "a section begins with [NAME] on a line of its own");
    const char *const name = be_trimmed(parse->arena, line + 1, (size_t)(end - line - 1));
    const be_section *const earlier = section_named(document, name);
    if (!be_is_printable(name))
        return fail(parse, "the section's name is not UTF-8: save the file as UTF-8");
    if (!*name || strlen(name) > BE_MAX_NAME_BYTES)
        return fail(parse, "a section's name must have 1 to %d bytes", BE_MAX_NAME_BYTES);
    if (earlier)
        return fail(parse,
                    "[%s] is given twice (first at %s): to run a plugin again, give the section "
                    "another name and a \"plugin\" key",
                    name, earlier->where);
    if (strcasecmp(name, "global") == 0)
        parse->section = &document->global;
    else if (document->section_count < BE_MAX_SECTIONS)
        parse->section = BE_PUSH(parse->arena, document->sections, document->section_count);
    else
        return fail(parse, "the config is past the limit of %s sections",
                    be_grouped(BE_MAX_SECTIONS).text);
    *parse->section = (be_section){.name = name, .where = here(parse)};
    parse->setting = NULL;
    return true;
}

static bool add_setting(parser *parse, const char *line)
{
    be_section *const section = parse->section;
    const size_t length = strcspn(line, "=:;");
    if (line[length] != '=' && line[length] != ':')
        return fail(parse, "expected KEY = VALUE, a [section] or a comment; a line that continues "
                           "a value is indented further than its key");
    const char *const key = be_trimmed(parse->arena, line, length);
    if (!be_is_printable(key) || !*key || strlen(key) > BE_MAX_NAME_BYTES)
        return fail(parse, "the line does not begin with the name of a key");
    if (!section)
        return fail(parse,
                    "\"%s\" comes before any section: put [global] above it, or a plugin's name in "
                    "brackets",
                    key);
    const be_setting *const earlier = be_section_find(section, key);
    if (earlier)
        return fail(parse, "\"%s\" is given twice (first at %s)", earlier->key,
                    earlier->lines.items[0].where);
    if (section->setting_count == BE_MAX_KEYS)
        return fail(parse, "the section is past the limit of %d keys", BE_MAX_KEYS);
    const char *const after = line + length + 1;
    const be_line value = {here(parse), after + strspn(after, BE_BLANKS)};
    const be_origin origin = section == &parse->document->global ? BE_FROM_GLOBAL : BE_FROM_SECTION;
    parse->setting = BE_PUSH(parse->arena, section->settings, section->setting_count);
    *parse->setting = be_setting_make(parse->arena, key, value, origin, parse->document->folder);
    return true;
}

static bool begins_with_key(const char *line)
{
    const char *end = line;
    while (*end && (isalnum((unsigned char)*end) || strchr(KEY_PUNCTUATION, *end)))
        end++;
    end += strspn(end, BE_BLANKS);
    return isalpha((unsigned char)*line) && (*end == '=' || *end == ':');
}

static bool continues_value(const parser *parse, const char *line, size_t indent)
{
    if (!parse->setting || begins_with_key(line))
        return false;
    const be_lines *const lines = &parse->setting->lines;
    const char *const previous = lines->items[lines->count - 1].text;
    return indent > parse->indent || (*previous && previous[strlen(previous) - 1] == ',');
}

/* Text pasted from a web page or a slide has no-break and thin spaces that look like any other. */
static void make_spaces_plain(char *line)
{
    static const char *const spaces[] = {"\u00a0", "\u2009", "\u202f"};
    char *out = line;
    while (*line) {
        size_t length = 0;
        for (size_t i = 0; i < BE_COUNT(spaces); i++)
            if (strncmp(line, spaces[i], strlen(spaces[i])) == 0)
                length = strlen(spaces[i]);
        *out++ = (char)(length > 0 ? ' ' : *line);
        line += BE_MAX(length, 1);
    }
    *out = '\0';
}

static const char *take_line(parser *parse, size_t *indent)
{
    static const char byte_order_mark[] = "\ufeff";
    char *line = parse->unread;
    char *const end = line + strcspn(line, "\r\n");
    parse->unread = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    parse->line_number++;
    *end = '\0';
    if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0)
        line += strlen(byte_order_mark);
    make_spaces_plain(line);
    *indent = strspn(line, BE_BLANKS);
    return be_trimmed(parse->arena, line, strlen(line));
}

static bool read_line(parser *parse)
{
    size_t indent = 0;
    const char *const line = take_line(parse, &indent);
    if (is_blank_or_comment(line))
        return true;
    if (be_has_control_character(line))
        return fail(parse, "the line holds a control character");
    if (*line == '[')
        return open_section(parse, line);
    if (continues_value(parse, line, indent)) {
        be_lines *const lines = &parse->setting->lines;
        *BE_PUSH(parse->arena, lines->items, lines->count) = (be_line){here(parse), line};
        return true;
    }
    parse->indent = indent;
    return add_setting(parse, line);
}

static char *read_text(be_arena *arena, const char *path, be_error *error)
{
    char *const text = be_alloc(arena, BE_MAX_CONFIG_BYTES + 2, 1);
    FILE *const file = fopen(path, "rbe");
    const size_t length = file ? fread(text, 1, BE_MAX_CONFIG_BYTES + 1, file) : 0;
    bool read = false;
    if (!file || ferror(file))
        be_error_set(error, "cannot read the config %s: %s", path, strerror(errno));
    else if (strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0)
        be_error_set(error, "%s: the file is UTF-16: save it as UTF-8", path);
    else if (strlen(text) < length)
        be_error_set(error, "%s: the file holds NUL bytes: a config is text, saved as UTF-8", path);
    else if (length > BE_MAX_CONFIG_BYTES)
        be_error_set(error, "%s: the file is past the limit of %s for a config", path,
                     be_bytes_label(BE_MAX_CONFIG_BYTES).text);
    else
        read = true;
    if (file)
        fclose(file);
    return read ? text : NULL;
}

/* `harness mine.py` stands for a config of one section, with `plugin = ./mine.py`. The key is
 * made as --set would make it, so that a # in the name begins no comment. */
static void wrap_python_file(be_arena *arena, const char *path, be_document *document)
{
    const char *const slash = strrchr(path, '/');
    const be_line line = {path, be_format(arena, "./%s", slash ? slash + 1 : path)};
    be_section *const section = BE_PUSH(arena, document->sections, document->section_count);
    *section = (be_section){.name = path, .where = path};
    *BE_PUSH(arena, section->settings, section->setting_count) =
        be_setting_make(arena, "plugin", line, BE_FROM_SET, document->folder);
}

bool be_document_read(be_arena *arena, const char *path, be_document *document, be_error *error)
{
    if (!be_is_printable(path))
        return be_error_set(error, "the config's path holds a control character or is not UTF-8");
    *document = (be_document){.folder = dirname(be_strdup(arena, path))};
    if (be_is_python_file(path)) {
        wrap_python_file(arena, path, document);
        return true;
    }
    parser parse = {.arena = arena, .path = path, .document = document, .error = error};
    if (!(parse.unread = read_text(arena, path, error)))
        return false;
    while (*parse.unread)
        if (!read_line(&parse))
            return false;
    return document->section_count > 0 || be_error_set(error,
                                                       "%s: there is no section: begin one with a "
                                                       "plugin's name in brackets, such as [sort]",
                                                       path);
}
