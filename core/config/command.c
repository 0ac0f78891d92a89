#include "config/command.h"

#include <ctype.h>
#include <string.h>

typedef struct splitter {
    be_arena *arena;
    const be_setting *setting;
    be_words *bare;
    const char *at; /* what is left of the line */
    char *out;      /* the end of the word so far */
    be_error *error;
} splitter;

static bool refuse_shell(const splitter *self)
{
    static const struct {
        const char *characters, *meaning;
    } specials[] = {{"|", "make a pipe"},
                    {"<>", "redirect the input or the output"},
                    {"&;", "join commands"},
                    {"$`", "be replaced by a variable or by a command's output"},
                    {"*?", "match the names of files"},
                    {"~", "stand for your home folder"}};
    size_t i = 0;
    while (!strchr(specials[i].characters, *self->at))
        i++;
    return be_setting_fail(self->setting, self->error,
                           "commands run with no shell, so %c does not %s. Put the command into a "
                           "script, or write sh -c '...'. If it is plain text, put it in quotes",
                           *self->at, specials[i].meaning);
}

static bool copy_quoted(splitter *self, const be_quote *quote)
{
    self->at += strlen(quote->open);
    while (strncmp(self->at, quote->close, strlen(quote->close)) != 0) {
        if (!*self->at)
            return be_setting_fail(self->setting, self->error, "a %s is never closed", quote->open);
        if (*quote->open == '"' && self->at[0] == '\\' && self->at[1] &&
            strchr("\"\\$`", self->at[1]))
            self->at++;
        *self->out++ = *self->at++;
    }
    self->at += strlen(quote->close);
    return true;
}

static void note_placeholder(const splitter *self)
{
    const char *const name = self->at + 1;
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (isalpha((unsigned char)*name) && name[length] == '}')
        be_words_add(self->arena, self->bare, be_trimmed(self->arena, name, length));
}

static bool copy_word(splitter *self)
{
    if (*self->at == '~')
        return refuse_shell(self);
    while (*self->at && !strchr(BE_BLANKS, *self->at)) {
        const be_quote *const quote = be_quote_at(self->at);
        if (quote) {
            if (!copy_quoted(self, quote))
                return false;
            continue;
        }
        if (strchr("|<>&;$`*?", *self->at))
            return refuse_shell(self);
        if (*self->at == '{')
            note_placeholder(self);
        if (self->at[0] == '\\' && self->at[1])
            self->at++;
        *self->out++ = *self->at++;
    }
    return true;
}

static bool split_line(splitter *self, be_words *words)
{
    char *const scratch = be_alloc(self->arena, strlen(self->at) + 1, 1);
    for (;;) {
        self->at += strspn(self->at, BE_BLANKS);
        /* A backslash at the end is how a shell continues a line. Here the indent does that. */
        if (be_comment_in(self->setting, self->at) == self->at || strcmp(self->at, "\\") == 0)
            return true;
        self->out = scratch;
        if (!copy_word(self))
            return false;
        *self->out = '\0';
        if (!be_is_printable(scratch))
            return be_setting_fail(self->setting, self->error,
                                   "the value is not UTF-8: save the file as UTF-8");
        be_words_add(self->arena, words, be_strdup(self->arena, scratch));
    }
}

bool be_setting_command(be_arena *arena, const be_setting *setting, be_words *words, be_words *bare,
                        be_error *error)
{
    splitter self = {.arena = arena, .setting = setting, .bare = bare, .error = error};
    *words = (be_words){0};
    for (size_t i = 0; i < setting->lines.count; i++) {
        self.at = setting->lines.items[i].text;
        if (!split_line(&self, words))
            return false;
    }
    /* Any value of a config may stand in quotes as a whole, as in "./sort {size}". No program's own
     * name holds a placeholder. */
    if (words->count == 1 && strchr(words->items[0], '{')) {
        self.at = words->items[0];
        *words = (be_words){0};
        return split_line(&self, words);
    }
    return true;
}
