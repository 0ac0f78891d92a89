/* What `harness new --extends` needs to know of the workload. */
#include "cli/project.h"

#include "base/numbers.h"

static const be_entry *open_base(be_catalogue *catalogue, const char *typed, be_family *family,
                                 be_error *error)
{
    be_entry *const entry = be_catalogue_find_typed(catalogue, "--extends", typed, error);
    if (!entry || !be_family_open(catalogue, entry, family, error))
        return NULL;
    const be_plugin_spec *const base = entry->spec;
    if (*base->extends) {
        be_error_set(error, "%s is itself an extension: use --extends %s", typed, base->extends);
        return NULL;
    }
    if (strcmp(basename(entry->path), be_format(catalogue->arena, "%s.so", base->file.name)) != 0) {
        be_error_set(
            error, "%s calls itself \"%s\": name it %s.so, since an extension looks for that file",
            entry->path, base->file.name, base->file.name);
        return NULL;
    }
    be_family_complete(family);
    return entry;
}

static bool check_variant_name(const be_family *family, const char *name, be_error *error)
{
    for (size_t i = 0; i < family->count; i++)
        if (be_spec_variant(family->members[i], name))
            return be_error_set(error, "the name \"%s\" is taken by a variant in %s", name,
                                family->members[i]->file.path);
    return be_check_variant_name(name, error);
}

/* The workload's default variants, those of its peers, and the project's own two. */
static bool define_variants(be_project *project, const be_family *family, be_error *error)
{
    be_arena *const arena = project->arena;
    be_words variants = {0};
    for (size_t i = 0; i < family->count; i++) {
        const be_plugin_spec *const member = family->members[i];
        const be_entry *const entry = be_catalogue_lookup(family->catalogue, member->file.name);
        for (size_t v = 0; v < member->variant_count; v++)
            if (i == 0 ? !member->variants[v].on_request : entry && entry->bundled)
                be_words_add(arena, &variants, member->variants[v].name);
    }
    const char *const own[] = {project->name, be_format(arena, "%s-cuda", project->name)};
    for (size_t i = 0; i < BE_COUNT(own); i++) {
        if (!check_variant_name(family, own[i], error))
            return false;
        be_words_add(arena, &variants, own[i]);
    }
    be_project_define(project, "@VARIANTS@", be_words_join(arena, variants));
    return true;
}

/* The config spells out the sizes and the problem. */
static void define_settings(be_project *project, const be_plugin_spec *base)
{
    be_arena *const arena = project->arena;
    const char *settings = "";
    const char *supports = "";
    const char *sizes = be_format(arena, "sizes    = %s\n", *base->sizes ? base->sizes : "16..4Ki");
    for (size_t i = 0; i < base->param_count; i++) {
        const be_param_spec *const param = &base->params[i];
        if (param->sets_size && (!param->fallback || *param->fallback))
            sizes = "";
        if (param->fallback && (param->kind == BE_PATH || param->per_variant))
            continue;
        if (!param->fallback) {
            supports = be_format(arena, "%s%s%s=*", supports, *supports ? " " : "", param->name);
            be_words_add(arena, &project->unset, param->name);
        }
        settings = be_format(arena, "%s%-8s = %s\n", settings, param->name,
                             param->fallback ? param->fallback : "");
    }
    be_project_define(project, "@SETTINGS@\n", be_format(arena, "%s%s", sizes, settings));
    be_project_define(project, "@SUPPORTS@", supports);
}

static const char *buffer_line(be_arena *arena, const be_buffer *buffer)
{
    static const char *const types[] = {[BE_U8] = "uint8_t",
                                        [BE_I8] = "int8_t",
                                        [BE_U16] = "uint16_t",
                                        [BE_I16] = "int16_t",
                                        [BE_U32] = "uint32_t",
                                        [BE_I32] = "int32_t",
                                        [BE_U64] = "uint64_t",
                                        [BE_I64] = "int64_t",
                                        [BE_F32] = "float",
                                        [BE_F64] = "double",
                                        [BE_F16] = "half",
                                        [BE_BF16] = "bfloat16",
                                        [BE_COMPLEX_F32] = "float complex",
                                        [BE_COMPLEX_F64] = "double complex"};
    char *const name = be_strdup(arena, buffer->name);
    for (char *c = name; (c = strpbrk(c, "*\n"));) /* neither may get into a comment */
        *c = '?';
    return be_format(arena, "%-12s %-3s%-4s %s x %s", name, buffer->flags & BE_IN ? "in" : "",
                     buffer->flags & BE_OUT ? "out" : "", be_grouped(buffer->count).text,
                     buffer->type < BE_COUNT(types) && types[buffer->type]
                         ? types[buffer->type]
                         : be_bytes_label((double)buffer->element_size).text);
}

/* Only a workload's `describe` knows its buffers, and it may need more than the defaults. */
static void define_buffers(be_project *project, be_child *child, const be_entry *base)
{
    enum { SIZE = 1000, TIMEOUT_S = 10 };
    be_fault fault;
    const char *path = base->path;
    const be_request request = {
        .kind = BE_ASK_DESCRIBE,
        .job = {.plugins = &path, .plugin_count = 1, .size = SIZE, .threads = 1}};
    const be_reply *const reply = be_child_ask(project->arena, child, &request, TIMEOUT_S, &fault);
    const be_describe_reply point = reply ? reply->describe : (be_describe_reply){0};
    const char *text = "The workload's `describe` hook declares the buffers.";
    if (point.buffer_count > 0)
        text = be_format(project->arena,
                         "At size %s, with the default parameters, the buffers are:\n *",
                         be_grouped(point.size).text);
    for (size_t i = 0; i < point.buffer_count; i++)
        text = be_format(project->arena, "%s\n *     %s", text,
                         buffer_line(project->arena, &point.buffers[i]));
    be_project_define(project, "@BUFFERS@", text);
}

bool be_project_extend(be_project *project, be_child *child, be_catalogue *catalogue,
                       const char *typed, be_error *error)
{
    be_family family;
    const be_entry *const base = open_base(catalogue, typed, &family, error);
    if (!base || !define_variants(project, &family, error))
        return false;
    if (strcmp(base->stem, project->name) == 0)
        return be_error_set(error, "the name \"%s\" is taken by %s", project->name, base->path);
    const char *const starter = be_format(project->arena, "extension-%s", base->stem);
    project->base = base;
    project->is_empty = !base->bundled || !be_has_layer(starter);
    define_settings(project, base->spec);
    if (project->is_empty)
        define_buffers(project, child, base);
    else
        be_words_add(project->arena, &project->layers, starter);
    be_words_add(project->arena, &project->layers, "extension");
    be_project_define(project, "@BASE@", base->stem);
    return true;
}
