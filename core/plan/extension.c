#include "plan/extension.h"

#include <assert.h>
#include <string.h>

/* The text after `name=`, per parameter of the base; NULL for one that is left out. */
static bool split_clauses(be_arena *arena, const char *text, const be_plugin_spec *base,
                          const char **clauses, be_error *error)
{
    const char **clause = NULL;
    char *rest = be_strdup(arena, text);
    for (char *word = NULL; (word = strsep(&rest, BE_BLANKS));) {
        if (!*word)
            continue;
        if (!strchr(word, '=')) {
            if (!clause)
                return be_error_set(error, "\"%s\" is not NAME=VALUES", word);
            *clause = be_format(arena, "%s %s", *clause, word);
            continue;
        }
        const char *const name = strsep(&word, "=");
        const be_param_spec *const param = be_spec_param(base, name);
        if (!param)
            return be_error_set(error, "%s has no parameter \"%s\"", base->file.name, name);
        clause = &clauses[param - base->params];
        if (*clause)
            return be_error_set(error, "\"%s\" is given twice", name);
        *clause = word;
    }
    return true;
}

static bool narrow(be_arena *arena, be_param_spec *limit, const char *clause, be_error *error)
{
    const be_param_spec whole = *limit;
    if (limit->kind == BE_PATH)
        return !clause ||
               be_error_set(error, "\"%s\" is a path, so its only value here is *", limit->name);
    if (clause && be_words_split(arena, clause).count == 0)
        return be_error_set(error, "\"%s\" has no values", limit->name);
    limit->allowed = clause ? clause : whole.fallback;
    limit->fallback = NULL;
    if (limit->kind == BE_REAL && !strstr(limit->allowed, "..")) {
        const bool read = be_parse_real(arena, limit->allowed, &limit->least, error);
        limit->most = limit->least;
        return read;
    }
    if (!be_param_prepare(arena, limit, error))
        return false;
    for (size_t i = 0; i < limit->choices.count; i++)
        if (!be_param_allows(&whole, limit->choices.items[i]))
            return be_error_set(error, "\"%s\" is not a value of \"%s\"", limit->choices.items[i],
                                limit->name);
    return true;
}

/* `limits` gets the parameters of the base that the extension does not handle at every
 * value, each with `allowed` narrowed to the values that it does handle. */
static bool read_supports(be_arena *arena, const be_plugin_spec *extension,
                          const be_plugin_spec *base, be_plugin_spec *limits, be_error *error)
{
    *limits = (be_plugin_spec){.file = extension->file};
    const char **const clauses = BE_NEW(arena, const char *, base->param_count);
    if (!split_clauses(arena, extension->supports, base, clauses, error))
        return false;
    for (size_t i = 0; i < base->param_count; i++) {
        const be_param_spec *const param = &base->params[i];
        if (be_spec_param(extension, param->name))
            continue; /* The name means the extension's own, and this one keeps its default. */
        /* A variant that lists a per-variant parameter has said that it handles it. */
        if (clauses[i] ? strcmp(clauses[i], "*") == 0 : param->per_variant)
            continue;
        if (!clauses[i] && !param->fallback)
            return be_error_set(error, "\"%s\" has no default, so it must be listed: %s=*",
                                param->name, param->name);
        be_param_spec *const limit = BE_PUSH(arena, limits->params, limits->param_count);
        *limit = *param;
        if (!narrow(arena, limit, clauses[i], error))
            return false;
    }
    return true;
}

/* Why the extension cannot run with these values, or NULL. */
static const char *refusal(be_arena *arena, const be_plugin_spec *limits, be_values values)
{
    for (size_t i = 0; i < values.count; i++) {
        const char *const text = values.items[i].text;
        const be_param_spec *const limit = be_spec_param(limits, values.items[i].name);
        if (limit && limit->kind == BE_PATH &&
            strcmp(basename(text), basename(limit->fallback)) != 0)
            return be_format(arena, "%s supports only the default of %s", limits->file.name,
                             limit->name);
        if (limit && limit->kind != BE_PATH && !be_param_allows(limit, text))
            return be_format(arena, "%s supports only %s=%s, not %s", limits->file.name,
                             limit->name, limit->allowed, text);
    }
    return NULL;
}

void be_mark_unsupported(be_arena *arena, const be_plugin_spec *extension,
                         const be_plugin_spec *base, size_t plugin, be_benchmark *benchmark)
{
    be_plugin_spec limits;
    be_error error;
    if (!read_supports(arena, extension, base, &limits, &error))
        assert(!"be_extension_check has read the same text");
    be_value *const file = &benchmark->sizes[0].file;
    const char *const for_files =
        refusal(arena, &limits, (be_values){"", file, file->name ? 1 : 0});
    for (size_t p = 0; p < benchmark->problem_count; p++) {
        be_problem *const problem = &benchmark->problems[p];
        const char *const why = for_files ? for_files : refusal(arena, &limits, problem->values);
        for (size_t e = 0; e < benchmark->entrant_count; e++)
            if (benchmark->entrants[e].plugin == plugin)
                problem->unsupported[e] =
                    why ? why : refusal(arena, &limits, benchmark->entrants[e].tuning);
    }
}

bool be_check_clashes(const be_plugin_spec *a, const be_plugin_spec *b, be_error *error)
{
    const bool has_winner = a->has_precedence != b->has_precedence;
    for (size_t i = 0; i < a->variant_count && !has_winner; i++)
        if (be_spec_variant(b, a->variants[i].name))
            return be_error_set(error, "the variant \"%s\" is declared by both %s and %s",
                                a->variants[i].name, a->file.path, b->file.path);
    for (size_t i = 0; i < a->param_count; i++) {
        const char *const name = a->params[i].name;
        if (!be_spec_param(b, name))
            continue;
        /* The hidden parameter keeps its default. So it must have one, which must not be a file. */
        const be_param_spec *const loser = be_spec_param(a->has_precedence ? b : a, name);
        if (!has_winner || !loser->fallback || (loser->kind == BE_PATH && *loser->fallback))
            return be_error_set(error, "the parameter \"%s\" is declared by both %s and %s", name,
                                a->file.path, b->file.path);
    }
    return true;
}

bool be_extension_check(be_arena *arena, const be_plugin_spec *extension,
                        const be_plugin_spec *base, be_error *error)
{
    be_plugin_spec limits;
    if (*base->extends)
        return be_error_set(error, "it extends %s, which is itself an extension: extend %s",
                            base->file.name, base->extends);
    if (!be_check_clashes(extension, base, error))
        return be_error_set(error, "%s: rename the one in the extension", error->text);
    return be_spec_check_tunings(extension, base, error) &&
           (read_supports(arena, extension, base, &limits, error) ||
            be_error_set(error, "its `supports`: %s", error->text));
}
