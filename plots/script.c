#include "plots/script.h"

#include <ctype.h>
#include <math.h>

typedef struct be_variable {
    const char *name;
    bool array;
    const char **values;
    size_t count;
} variable;

const char *be_quoted(be_arena *arena, const char *text)
{
    enum { ESCAPE_BYTES = sizeof "\\000\".\"" };
    char *const quoted = BE_NEW(arena, char, (strlen(text) + 1) * ESCAPE_BYTES);
    char *end = quoted;
    *end++ = '"';
    for (const char *const start = text; *text; text++) {
        /* The SVG terminal copies "]]>" as it is, which XML forbids. A zero-width space splits it.
         */
        if (*text == '>' && text - start >= 2 && strncmp(text - 2, "]]", 2) == 0)
            end = stpcpy(end, "\u200b");
        const unsigned char byte = iscntrl((unsigned char)*text) ? ' ' : (unsigned char)*text;
        /* gnuplot 5 would take a digit after an escape for a part of it, so the string is cut. */
        if (strchr("\"'`\\@#${}", byte))
            end += snprintf(end, ESCAPE_BYTES, "\\%03o%s", byte,
                            isdigit((unsigned char)text[1]) ? "\".\"" : "");
        else
            *end++ = (char)byte;
    }
    *end = '"';
    return quoted;
}

static size_t assign(be_script *script, const char *name, bool array, const char *value)
{
    size_t at = 0;
    while (at < script->variable_count && strcmp(script->variables[at].name, name) != 0)
        at++;
    if (at == script->variable_count)
        *BE_PUSH(&script->arena, script->variables, script->variable_count) =
            (variable){.name = name, .array = array};
    variable *const found = &script->variables[at];
    *BE_PUSH(&script->arena, found->values, found->count) = value;
    return found->count;
}

static const char *spelled(be_script *script, double value)
{
    return isfinite(value) ? be_format(&script->arena, "%.*g", fabs(value) < 1e5 ? 7 : 15, value)
                           : "NaN";
}

void be_set_number(be_script *script, const char *name, double value)
{
    assign(script, name, false, spelled(script, value));
}

void be_set_text(be_script *script, const char *name, const char *text)
{
    assign(script, name, false, be_quoted(&script->arena, text));
}

size_t be_push_number(be_script *script, const char *array, double value)
{
    return assign(script, array, true, spelled(script, value));
}

size_t be_push_text(be_script *script, const char *array, const char *text)
{
    return assign(script, array, true, be_quoted(&script->arena, text));
}

void be_data_line(be_script *script, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    *BE_PUSH(&script->arena, script->data, script->data_count) =
        be_vformat(&script->arena, format, args);
    va_end(args);
}

void be_write_script(FILE *out, const be_script *script, const char *layout)
{
    fputs("set encoding utf8\n\n", out);
    for (size_t v = 0; v < script->variable_count; v++) {
        const variable *const next = &script->variables[v];
        if (!next->array) {
            fprintf(out, "%s = %s\n", next->name, next->values[0]);
            continue;
        }
        fprintf(out, "array %s[%zu] = [", next->name, next->count);
        for (size_t i = 0; i < next->count; i++)
            fprintf(out, "%s%s", next->values[i], i + 1 < next->count ? ", " : "]\n");
    }
    static const char slot[] = "# LAYOUT\n";
    const char *const at = strstr(be_gp_page, slot);
    fprintf(out, "\n%s\n%.*s\n%s%s", be_gp_style, (int)(at - be_gp_page), be_gp_page, layout,
            at + strlen(slot));
}

void be_write_data(FILE *out, const be_script *script)
{
    for (size_t i = 0; i < script->data_count; i++)
        fprintf(out, "%s\n", script->data[i]);
}
