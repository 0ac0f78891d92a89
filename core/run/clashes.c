#include "run/clashes.h"

#include "base/files.h"
#include "base/names.h"

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* The files that the worker holds once it has loaded this build too. */
static bool list_objects(be_arena *arena, be_child *child, const be_plugin_spec *build,
                         be_names *paths, be_error *error)
{
    json_t *const probe = be_child_probe(child, build->file.path, error);
    const json_t *const objects = json_object_get(probe, "objects");
    *paths = (be_names){0};
    for (size_t i = 0; i < json_array_size(objects); i++)
        be_names_add(arena, paths, json_string_value(json_array_get(objects, i)));
    json_decref(probe);
    return probe != NULL;
}

static bool has_copy_of(be_arena *arena, const be_names *paths, const char *path)
{
    if (be_names_find(paths, path) < paths->count)
        return true;
    be_error unused;
    const char *const hash = be_hash_file(arena, path, &unused);
    for (size_t i = 0; hash && i < paths->count; i++) {
        const bool namesake = strcmp(basename(paths->items[i]), basename(path)) == 0;
        const char *const other = namesake ? be_hash_file(arena, paths->items[i], &unused) : NULL;
        if (other && strcmp(other, hash) == 0)
            return true;
    }
    return !hash;
}

bool be_builds_stay_apart(be_arena *arena, be_child *child, const be_builds *builds,
                          be_error *error)
{
    be_names alone;
    be_names together;
    be_child_stop(child);
    if (!list_objects(arena, child, builds->after, &alone, error))
        return false;
    be_child_stop(child);
    if (!list_objects(arena, child, builds->before, &together, error) ||
        !list_objects(arena, child, builds->after, &together, error))
        return false;
    for (size_t i = 0; i < alone.count; i++)
        if (strcmp(alone.items[i], builds->after->file.path) != 0 &&
            !has_copy_of(arena, &together, alone.items[i]))
            return be_error_set(
                error,
                "the new build needs %s, and the old one a different library of that name. One "
                "process "
                "can load only one of them: link it statically, or compare two separate runs",
                alone.items[i]);
    return true;
}

/* Those of the C++ library are the same in both builds. Its names begin with St or __gnu_cxx. */
static bool is_own_name(const char *mangled)
{
    const char *const name = mangled + strspn(mangled, "_ZGVNKTI");
    return strncmp(name, "St", 2) != 0 && strncmp(name, "SSt", 3) != 0 &&
           strncmp(name, "9__gnu_cxx", strlen("9__gnu_cxx")) != 0;
}

static void add_unique_symbols(be_arena *arena, const uint8_t *file, size_t bytes, be_names *names)
{
    const ElfW(Ehdr) *const header = (const void *)file;
    if (header->e_shoff > bytes || header->e_shnum > (bytes - header->e_shoff) / sizeof(ElfW(Shdr)))
        return;
    const ElfW(Shdr) *const sections = (const void *)(file + header->e_shoff);
    for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
        if (table->sh_type != SHT_DYNSYM || table->sh_link >= header->e_shnum ||
            table->sh_offset + table->sh_size > bytes)
            continue;
        const ElfW(Sym) *const symbols = (const void *)(file + table->sh_offset);
        for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
            const size_t at = sections[table->sh_link].sh_offset + symbols[i].st_name;
            if (ELF64_ST_BIND(symbols[i].st_info) == STB_GNU_UNIQUE && at < bytes &&
                is_own_name((const char *)file + at))
                be_names_add(arena, names, (const char *)file + at);
        }
    }
}

/* A worker has loaded the file, so it is an ELF library for this machine. */
static be_names unique_symbols(be_arena *arena, const char *path)
{
    be_names names = {0};
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return names;
    const size_t bytes = be_file_size(fd);
    void *const file =
        bytes >= sizeof(ElfW(Ehdr)) ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    close(fd);
    if (file == MAP_FAILED)
        return names;
    add_unique_symbols(arena, file, bytes, &names);
    munmap(file, bytes);
    return names;
}

const char *be_shared_variable_warning(be_arena *arena, const be_builds *builds)
{
    const be_names then = unique_symbols(arena, builds->before->file.path);
    const be_names now = unique_symbols(arena, builds->after->file.path);
    for (size_t i = 0; i < now.count; i++)
        if (be_names_find(&then, now.items[i]) < then.count)
            return be_format(
                arena,
                "The two builds share one copy of the C++ variable %s, so a change to it would not "
                "be measured: build both with -fvisibility=hidden or -fno-gnu-unique.",
                now.items[i]);
    return NULL;
}
