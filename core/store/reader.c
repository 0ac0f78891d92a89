#include "store/reader.h"

#include <errno.h>
#include <stdlib.h>

bool be_run_read(be_run *run, FILE *file, const char *name, be_error *error)
{
    char *text = NULL;
    size_t capacity = 0;
    size_t number = 0;
    bool sound = true;
    for (ssize_t length = 0; sound && (length = getline(&text, &capacity, file)) > 0;) {
        json_error_t syntax;
        json_t *const line = json_loadb(text, (size_t)length, 0, &syntax);
        const bool may_skip = text[length - 1] != '\n' || text[strspn(text, " \t\r\n")] == '\0';
        if (++number == 1)
            sound = be_header_from_json(run, line, error);
        else if (line)
            sound = be_run_take_line(run, line, error);
        else if (!may_skip)
            sound = be_error_set(error, "damaged: %s", syntax.text);
        else if (text[length - 1] != '\n' && fseeko(file, -length, SEEK_CUR) == 0)
            break;
        json_decref(line);
    }
    free(text);
    if (!sound)
        return be_error_set(error, "%s, line %zu: %s", name, number, error->text);
    if (ferror(file))
        return be_error_set(error, "cannot read %s: %s", name, strerror(errno));
    return number > 0 || be_error_set(error, "%s is empty", name);
}
