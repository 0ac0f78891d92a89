#include "fake_plugins.h"

#include "base/files.h"
#include "plan/catalogue.h"

#include <ftw.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char sort[] =
    "{'name': 'sort', 'help': 'Sorts keys', 'rate': 'elements', 'size_name': 'keys',"
    " 'compiler': 'cc 1', 'flags': '-O2', 'optimised': true, 'openmp': true, 'params': ["
    "  {'name': 'keys', 'kind': 'choice', 'fallback': 'u32', 'allowed': 'u32, u64, f32',"
    "   'help': 'the type of a key'},"
    "  {'name': 'order', 'kind': 'choice', 'fallback': 'uniform', 'allowed': 'uniform, few'},"
    "  {'name': 'max_key', 'kind': 'integer', 'fallback': '0', 'allowed': '0..2^32'},"
    "  {'name': 'block', 'kind': 'integer', 'flags': 1, 'fallback': '256',"
    "   'allowed': '32..1024 +32'}],"
    " 'variants': [{'name': 'serial', 'backend': 'serial'}, {'name': 'openmp', 'backend': "
    "'openmp'},"
    "  {'name': 'cuda', 'backend': 'cuda', 'params': 'block'},"
    "  {'name': 'textbook', 'backend': 'cuda', 'flags': 1, 'unavailable': 'built without CUDA'}]}";

static const char cub[] =
    "{'name': 'sort-cub', 'extends': 'sort', 'supports': 'keys=u32,u64 order=*', 'rate': "
    "'elements',"
    " 'params': [{'name': 'bits', 'kind': 'integer', 'flags': 1, 'fallback': '8'}],"
    " 'variants': [{'name': 'cub', 'backend': 'cuda', 'flags': 1, 'params': 'bits'}]}";

static const char quicksort[] =
    "{'name': 'sort-qsort', 'extends': 'sort', 'rate': 'elements',"
    " 'variants': [{'name': 'qsort', 'backend': 'serial', 'flags': 1}]}";

static const char stream[] =
    "{'name': 'stream', 'rate': 'bytes', 'sizes': '1Ki..4Ki', 'params': ["
    "  {'name': 'streams', 'kind': 'integer', 'flags': 1, 'fallback': '4', 'allowed': '1..32'},"
    "  {'name': 'chunk', 'kind': 'integer', 'flags': 1, 'fallback': '1Mi', 'allowed': '1..2^30'},"
    "  {'name': 'shift', 'kind': 'integer', 'fallback': '0'},"
    "  {'name': 'gain', 'kind': 'real', 'fallback': '0.5', 'allowed': '-10..10'}],"
    " 'variants': [{'name': 'plain', 'backend': 'serial'},"
    "  {'name': 'staged', 'backend': 'cuda', 'flags': 6, 'params': 'chunk, streams'}]}";

static const char blur[] = "{'name': 'blur', 'rate': 'flops', 'params': ["
                           "  {'name': 'image', 'kind': 'path', 'flags': 2, 'fallback': ''},"
                           "  {'name': 'mask', 'kind': 'path', 'fallback': ''}],"
                           " 'variants': [{'name': 'serial', 'backend': 'serial'}]}";

const char *fake_file(fake_world *world, const char *name, const void *bytes, size_t count)
{
    const char *const path = be_format(&world->arena, "%s/%s", world->root, name);
    be_error error;
    FILE *const file =
        be_make_folders(dirname(be_strdup(&world->arena, path)), &error) ? fopen(path, "wb") : NULL;
    if (!file || fwrite(bytes, 1, count, file) != count || fclose(file) != 0)
        abort();
    return path;
}

const char *fake_text(fake_world *world, const char *name, const char *text)
{
    return fake_file(world, name, text, strlen(text));
}

const char *fake_plugin(fake_world *world, const char *name, const char *json)
{
    char *const text = be_strdup(&world->arena, json);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return fake_text(world, name, text);
}

void fake_world_create(fake_world *world)
{
    *world = (fake_world){.probed = ""};
    const char *const temporary = getenv("TMPDIR");
    char *const root = mkdtemp(
        be_format(&world->arena, "%s/breakeven-config-XXXXXX", temporary ? temporary : "/tmp"));
    char *const real = root ? realpath(root, NULL) : NULL;
    if (!real)
        abort();
    world->root = be_strdup(&world->arena, real);
    free(real);
    fake_text(world, "user/README", "Not a plugin.");
    fake_plugin(world, "bundled/sort.so", sort);
    fake_plugin(world, "bundled/sort-cub.so", cub);
    fake_plugin(world, "bundled/sort-qsort.so", quicksort);
    fake_plugin(world, "bundled/stream.so", stream);
    fake_plugin(world, "bundled/blur.so", blur);
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

void fake_world_destroy(fake_world *world)
{
    nftw(world->root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
    be_arena_free(&world->arena);
}

static json_t *probe(void *context, const char *path, be_error *error)
{
    fake_world *const world = context;
    world->probed = be_format(&world->arena, "%s %s", world->probed, strrchr(path, '/') + 1);
    json_t *const json = json_load_file(path, 0, NULL);
    if (!json)
        be_error_set(error, "libfake.so.1 is missing");
    return json;
}

be_catalogue *fake_catalogue(fake_world *world)
{
    const char *const folders[] = {"", be_format(&world->arena, "%s/user", world->root),
                                   be_format(&world->arena, "%s/bundled", world->root)};
    world->probed = "";
    return be_catalogue_open(&world->arena, folders, BE_COUNT(folders), probe, world);
}
