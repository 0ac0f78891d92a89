#include "report/formats/formats.h"

#include "base/numbers.h"
#include "profile/print.h"
#include "report/ceilings.h"
#include "report/formats/markup.h"
#include "report/prose/blocks.h"
#include "report/prose/tables.h"

#include <stdlib.h>

extern const char be_html_style[]; /* report.css */

typedef struct page {
    FILE *out;
    be_arena *arena;
    const be_machine_report *report; /* the machine in hand */
} page;

/* `tag` may have attributes. */
static void put_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    be_put_html(out, text);
    fprintf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static void put_block(FILE *out, be_text_block block)
{
    if (block.count == 0)
        return;
    put_element(out, "h4", block.title);
    fputs("<ul>\n", out);
    for (const be_statement *said = block.statements; said < block.statements + block.count;
         said++) {
        fputs("<li>", out);
        if (said->lead)
            put_element(out, "b", said->lead);
        put_element(out, said->places.count > 0 ? "span class=verbatim" : "span", said->text);
        for (size_t p = 0; p < said->places.count; p++)
            put_element(out, "small", said->places.items[p]);
    }
    fputs("</ul>\n", out);
}

static void put_headline_table(const page *on, const be_sweep_group *group, const char *title)
{
    const be_table table = be_headline_table(on->arena, group->findings, group->count);
    if (table.column_count > 0)
        put_element(on->out, "h4", title);
    be_put_html_table(on->out, &table);
}

static void put_verdict(const page *on, const be_sweep_group *group)
{
    const be_text_block verdict = be_verdict_block(on->arena, group);
    const be_text_block fallback = be_baseline_block(on->arena, group);
    put_element(on->out, "h3", group->title);
    if (group->count > 1 && verdict.title)
        put_headline_table(on, group, verdict.title);
    else if (verdict.count > 0 || fallback.count > 0)
        put_block(on->out, verdict.count > 0 ? verdict : fallback);
    else
        put_element(on->out, "p", "No verdict: see the tables, and the notes after them.");
    put_block(on->out, be_threads_block(on->arena, group));
}

static void put_tables(const page *on, const be_sweep_group *group)
{
    const char *caption = NULL;
    const be_table times = be_times_table(on->arena, group->findings, group->count, &caption);
    put_element(on->out, "h3", group->title);
    put_element(on->out, "p class=key", caption);
    be_put_html_table(on->out, &times);
    put_block(on->out, be_baseline_block(on->arena, group));
}

static void put_placements(const page *on, const be_sweep_group *group)
{
    const be_text_block block = be_placement_block(on->arena, group);
    if (block.count > 0)
        put_element(on->out, "h3", group->title);
    put_block(on->out, block);
}

static void put_groups(const page *on, void (*put)(const page *on, const be_sweep_group *group))
{
    size_t count = 0;
    const be_sweep_group *const groups =
        be_sweep_groups(on->arena, on->report->run, on->report->findings, &count);
    for (size_t c = 0; c < count; c++) {
        be_arena scratch = {0};
        put(&(page){on->out, &scratch, on->report}, &groups[c]);
        be_arena_free(&scratch);
    }
}

static void put_base64(FILE *out, const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0, length = strlen(text); at < length; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8 | (i < length ? (unsigned char)text[i] : 0U);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= length ? digits[bits >> (18 - 6 * i) & 63] : '=', out);
    }
}

/* As images, whose ids and styles cannot meet those of the page or of each other. */
static void put_pictures(FILE *out, const be_pictures *pictures)
{
    for (size_t p = 0; p < pictures->count; p++) {
        fputs("<img alt=\"", out);
        be_put_html(out, pictures->items[p].description);
        fputs("\" src=\"data:image/svg+xml;base64,", out);
        put_base64(out, pictures->items[p].svg);
        fputs("\">\n", out);
    }
    if (pictures->left_out > 0)
        fprintf(out,
                "<p>To keep this page small, it leaves out %zu of the charts in "
                "<code>charts/</code>.</p>\n",
                pictures->left_out);
    if (pictures->undrawn > 0)
        fputs("<p>Charts are missing, since gnuplot was not there or failed. To get them, run "
              "<code>harness report</code> on this run's folder where gnuplot works.</p>\n",
              out);
}

static void put_machine_tag(const page *on)
{
    const char *const tag = on->report->run->machine.tag;
    if (tag)
        fprintf(on->out, "<h3>Machine %s</h3>\n", tag);
}

static void put_verdicts(const page *on)
{
    if (be_run_failed(on->report->run))
        fputs("<p class=alarm>Some results were wrong, failed or timed out, and have no part in "
              "what follows. <a href=#notes>The notes</a> say which.</p>\n",
              on->out);
    put_groups(on, put_verdict);
}

static void put_charts(const page *on)
{
    put_machine_tag(on);
    put_pictures(on->out, &on->report->pictures);
}

static void put_all_tables(const page *on)
{
    put_groups(on, put_tables);
}

static void put_notes(const page *on)
{
    const be_text_block *const caveats =
        be_caveat_blocks(on->arena, on->report->run, on->report->findings);
    size_t said = 0;
    put_machine_tag(on);
    for (size_t c = 0; c < BE_CAVEAT_BLOCKS; c++) {
        put_block(on->out, caveats[c]);
        said += caveats[c].count;
    }
    if (said == 0)
        put_element(on->out, "p",
                    "No measurement failed or was skipped, and there were no warnings.");
}

static void put_printout(FILE *out, void (*print)(FILE *out, const be_run *run), const be_run *run)
{
    char *text = NULL;
    size_t length = 0;
    FILE *const printout = open_memstream(&text, &length);
    if (printout) {
        print(printout, run);
        fclose(printout);
    }
    if (length > 0)
        put_element(out, "pre class=wide tabindex=0", text);
    free(text);
}

static void put_reasons(const page *on)
{
    put_groups(on, put_placements);
    put_printout(on->out, be_print_profiles, on->report->run);
}

static void put_fact(FILE *out, const char *name, const char *text)
{
    if (!text || !text[0])
        return;
    put_element(out, "dt", name);
    put_element(out, "dd", text);
}

static const char *memory_words(be_arena *arena, double cache, double memory)
{
    return be_format(arena, "%s of last-level cache, %s of memory", be_bytes_label(cache).text,
                     be_bytes_label(memory).text);
}

static void put_hardware(const page *on, const be_machine *machine)
{
    be_arena *const arena = on->arena;
    put_fact(on->out, "CPU",
             be_format(arena, "%s: %u CPUs usable, %s", machine->cpu, machine->cpus,
                       memory_words(arena, machine->cache, machine->memory)));
    for (size_t c = 0; c < machine->card_count; c++) {
        const be_card *const card = &machine->cards[c];
        put_fact(on->out, "GPU",
                 be_format(arena, "%s: compute capability %s, %u SMs, %s",
                           be_card_words(arena, machine, card), card->capability,
                           card->multiprocessors, memory_words(arena, card->cache, card->memory)));
        put_fact(on->out, "Link", card->link);
        put_fact(on->out, "Driver", card->driver);
    }
    put_fact(on->out, "No GPU", machine->no_gpu);
    put_fact(on->out, "System", machine->system);
    const char *settings = "";
    for (size_t i = 0; i < machine->openmp.count; i++)
        settings = be_format(arena, "%s%s=%s ", settings, machine->openmp.items[i].name,
                             machine->openmp.items[i].text);
    put_fact(on->out, "OpenMP", settings);
}

static void print_ceilings(FILE *out, const be_run *run)
{
    const be_machine *const machine = &run->machine;
    if (machine->ceilings.thread.memory_bytes <= 0)
        return;
    if (machine->card_count == 0)
        be_print_ceilings(out, machine, 0);
    for (size_t c = 0; c < machine->card_count; c++) {
        if (machine->card_count > 1)
            fprintf(out, "%sWith %s:\n", c > 0 ? "\n" : "",
                    be_card_words(run->arena, machine, &machine->cards[c]));
        be_print_ceilings(out, machine, machine->cards[c].device);
    }
}

static void put_machine(const page *on)
{
    const be_run *const run = on->report->run;
    put_machine_tag(on);
    fputs("<dl>\n", on->out);
    put_hardware(on, &run->machine);
    be_names builds = {0};
    for (const be_sweep *sweep = run->sweeps; sweep < run->sweeps + run->sweep_count; sweep++)
        for (size_t p = 0; p < sweep->benchmark->plugin_count; p++) {
            const be_plugin_file *const plugin = &sweep->benchmark->plugins[p];
            be_names_add(on->arena, &builds,
                         be_format(on->arena, "%s: %s; %s", plugin->name, plugin->compiler,
                                   be_join(on->arena, plugin->flags, "; ",
                                           plugin->libraries ? plugin->libraries : "")));
        }
    for (size_t b = 0; b < builds.count; b++)
        put_fact(on->out, "Plugin", builds.items[b]);
    put_fact(on->out, "Started", run->started);
    fputs("</dl>\n", on->out);
    put_printout(on->out, print_ceilings, run);
}

static void put_method(const page *on)
{
    put_machine_tag(on);
    put_element(on->out, "p", be_method_words(on->arena, on->report->run));
    put_element(on->out, "p",
                strstr(on->report->run->command, " --out") ? "To repeat it, with another --out:"
                                                           : "To repeat it:");
    put_element(on->out, "pre class=verbatim", on->report->run->command);
}

static const struct {
    const char *id, *title;
    void (*put)(const page *on);
} parts[] = {{"verdict", "Verdict", put_verdicts}, {"charts", "Charts", put_charts},
             {"tables", "Tables", put_all_tables}, {"notes", "Notes", put_notes},
             {"why", "Why", put_reasons},          {"machine", "Machine", put_machine},
             {"methods", "Methods", put_method}};

static void put_head(be_arena *arena, FILE *out, const be_machine_report *reports, size_t count)
{
    be_names titles = {0};
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t b = 0; b < report->run->plan.benchmark_count; b++)
            be_names_add(arena, &titles, report->run->plan.benchmarks[b].title);
    const char *const title =
        titles.count > 2 ? be_format(arena, "%s and %zu more", titles.items[0], titles.count - 1)
                         : be_names_list(arena, &titles);
    fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n",
          out);
    put_element(out, "title", title);
    fprintf(out, "<style>\n%s</style>\n<header>\n", be_html_style);
    put_element(out, "h1", title);
    for (const be_machine_report *report = reports; report < reports + count; report++)
        put_element(out, "p", be_origin_words(arena, report->run, NULL));
    fputs("<nav>\n", out);
    for (size_t p = 0; p < BE_COUNT(parts); p++)
        fprintf(out, "<a href=#%s>%s</a>\n", parts[p].id, parts[p].title);
    fputs("</nav>\n</header>\n", out);
}

void be_write_html(FILE *out, const be_machine_report *reports, size_t count,
                   const be_pictures *overlays)
{
    be_arena arena = {0};
    put_head(&arena, out, reports, count);
    for (size_t p = 0; p < BE_COUNT(parts); p++) {
        fprintf(out, "<section id=%s>\n<h2>%s</h2>\n", parts[p].id, parts[p].title);
        if (parts[p].put == put_charts)
            put_pictures(out, overlays);
        for (size_t m = 0; m < count; m++)
            parts[p].put(&(page){out, &arena, &reports[m]});
        fputs("</section>\n", out);
    }
    fputs("</html>\n", out);
    be_arena_free(&arena);
}
