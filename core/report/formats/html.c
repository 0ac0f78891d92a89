#include "report/formats/formats.h"

#include "base/numbers.h"
#include "profile/print.h"
#include "report/charts/charts.h"
#include "report/prose/prose.h"

#include <stdlib.h>

enum { PAGE_ROWS = 24, ROWS_BESIDE_A_MAP = 12 }; /* of the answer, which then prints on one page */

extern const char be_html_style[]; /* report.css */

/* `tag` may have attributes. */
static void put_element(FILE *out, const char *tag, const char *text)
{
    fprintf(out, "<%s>", tag);
    be_put_html(out, text);
    fprintf(out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

/* Messages put the names of keys and hooks between backticks, as in `max_time`. A page shows those
 * as code. Any other backtick is a part of somebody's text, and stays. */
static void put_message(FILE *out, const char *text)
{
    static const char name_letters[] = "abcdefghijklmnopqrstuvwxyz_.";
    be_arena scratch = {0};
    for (const char *at = text; (at = strchr(at, '`')); at++) {
        const size_t length = strspn(at + 1, name_letters);
        if (length == 0 || at[length + 1] != '`')
            continue;
        be_put_html(out, be_format(&scratch, "%.*s", (int)(at - text), text));
        fprintf(out, "<code>%.*s</code>", (int)length, at + 1);
        at += length + 1;
        text = at + 1;
    }
    be_put_html(out, text);
    be_arena_free(&scratch);
}

static void put_block(FILE *out, be_text_block block)
{
    if (block.count == 0)
        return;
    if (block.title)
        put_element(out, "h4", block.title);
    fputs("<ul>\n", out);
    for (const be_statement *said = block.statements; said < block.statements + block.count;
         said++) {
        fputs("<li>", out);
        if (said->lead)
            put_element(out, "b", said->lead);
        fputs(said->places.count > 0 ? "<span class=verbatim>" : "<span>", out);
        put_message(out, said->text);
        fputs("</span>\n", out);
        for (size_t p = 0; p < said->places.count; p++)
            put_element(out, "small", said->places.items[p]);
    }
    fputs("</ul>\n", out);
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
    fputs("<div class=pictures>\n", out);
    for (size_t p = 0; p < pictures->count; p++) {
        fputs("<img alt=\"", out);
        be_put_html(out, pictures->items[p].description);
        fputs("\" src=\"data:image/svg+xml;base64,", out);
        put_base64(out, pictures->items[p].svg);
        fputs("\">\n", out);
    }
    fputs("</div>\n", out);
    if (pictures->left_out > 0)
        fprintf(out,
                "<p>To keep this page small, it leaves out %zu of the charts in "
                "<code>charts/</code>.</p>\n",
                pictures->left_out);
    if (pictures->put_off > 0)
        fprintf(
            out,
            "<p>To save time, %zu more charts were not drawn. To get them, run <code>gnuplot "
            "charts/all.gp</code>, or report again with <code>--set chart.all=yes</code>.</p>\n",
            pictures->put_off);
    if (pictures->undrawn > 0)
        fputs("<p>Charts are missing, since gnuplot was not there or failed. To get them, run "
              "<code>harness report</code> on this run's folder where gnuplot works.</p>\n",
              out);
}

static void put_verdicts(FILE *out, const be_machine_report *report)
{
    for (size_t g = 0; g < report->group_count; g++) {
        const be_sweep_group *const group = &report->groups[g];
        put_element(out, "h3", group->title);
        if (group->count > 1 && group->headlines.column_count > 0) {
            put_element(out, "h4", group->verdict.title);
            be_put_html_table(out, &group->headlines);
        } else if (group->verdict.count > 0 || group->against_baseline.count > 0) {
            put_block(out, group->verdict.count > 0 ? group->verdict : group->against_baseline);
        } else {
            put_element(out, "p", "No verdict: see the tables, and the notes after them.");
        }
        put_block(out, group->by_threads);
    }
}

static void put_charts(FILE *out, const be_machine_report *report)
{
    put_pictures(out, &report->pictures);
}

static void put_tables(FILE *out, const be_machine_report *report)
{
    for (size_t g = 0; g < report->group_count; g++) {
        put_element(out, "h3", report->groups[g].title);
        put_element(out, "p class=key", report->groups[g].times_title);
        be_put_html_table(out, &report->groups[g].times);
        put_block(out, report->groups[g].against_baseline);
    }
}

static void put_notes(FILE *out, const be_machine_report *report)
{
    put_block(out, report->not_ok);
    put_block(out, report->remarks);
    put_block(out, report->warnings);
    if (report->not_ok.count + report->remarks.count + report->warnings.count == 0)
        put_element(out, "p", "No measurement failed or was skipped, and there were no warnings.");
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

static void put_reasons(FILE *out, const be_machine_report *report)
{
    for (size_t g = 0; g < report->group_count; g++) {
        if (report->groups[g].placements.count > 0)
            put_element(out, "h3", report->groups[g].title);
        put_block(out, report->groups[g].placements);
        put_block(out, report->groups[g].model_test);
    }
    put_printout(out, be_print_profiles, report->run);
}

static void put_fact(FILE *out, const char *name, const char *text)
{
    if (!text || !text[0])
        return;
    put_element(out, "dt", name);
    put_element(out, "dd", text);
}

static void put_hardware(be_arena *arena, FILE *out, const be_machine *machine)
{
    put_fact(out, "CPU", be_cpu_words(arena, machine));
    put_fact(out, "Cores", be_cores_words(arena, machine));
    for (size_t c = 0; c < machine->card_count; c++) {
        const be_card *const card = &machine->cards[c];
        put_fact(out, "GPU",
                 be_format(arena, "%s: compute capability %s, %u SMs, %s",
                           be_card_words(arena, machine, card), card->capability,
                           card->multiprocessors, be_card_memory_words(arena, card)));
        put_fact(out, "Link", card->link);
        put_fact(out, "Driver", card->driver);
    }
    for (size_t i = 0; i < machine->other_gpus.count; i++)
        put_fact(out, "GPU", machine->other_gpus.items[i]);
    put_fact(out, "No GPU", machine->no_gpu);
    put_fact(out, "System", machine->system);
    const char *settings = "";
    for (size_t i = 0; i < machine->openmp.count; i++)
        settings = be_format(arena, "%s%s=%s ", settings, machine->openmp.items[i].name,
                             machine->openmp.items[i].text);
    put_fact(out, "OpenMP", settings);
}

static void print_ceilings(FILE *out, const be_run *run)
{
    if (run->machine.ceilings.thread.memory_bytes > 0)
        be_print_ceilings(out, &run->machine);
}

static void put_commands(FILE *out, const be_run *run)
{
    be_arena *const arena = run->arena;
    be_names commands = {0};
    for (size_t b = 0; b < run->plan.benchmark_count; b++)
        for (size_t e = 0; e < run->plan.benchmarks[b].entrant_count; e++) {
            const be_entrant *const entrant = &run->plan.benchmarks[b].entrants[e];
            if (entrant->program.path)
                be_names_add(arena, &commands,
                             be_join(arena, entrant->variant, ": ",
                                     be_words_join_with(arena, entrant->program.words, " ")));
        }
    for (size_t i = 0; i < commands.count; i++)
        put_fact(out, "Program", commands.items[i]);
}

static void put_machine(FILE *out, const be_machine_report *report)
{
    const be_run *const run = report->run;
    fputs("<dl>\n", out);
    put_hardware(run->arena, out, &run->machine);
    be_names builds = {0};
    for (size_t b = 0; b < run->plan.benchmark_count; b++)
        for (size_t p = 0; !be_runs_programs(&run->plan.benchmarks[b]) &&
                           p < run->plan.benchmarks[b].plugin_count;
             p++) {
            const be_plugin_file *const plugin = &run->plan.benchmarks[b].plugins[p];
            be_names_add(run->arena, &builds,
                         be_format(run->arena, "%s: %s; %s", plugin->name, plugin->compiler,
                                   be_join(run->arena, plugin->flags, "; ",
                                           plugin->libraries ? plugin->libraries : "")));
        }
    for (size_t b = 0; b < builds.count; b++)
        put_fact(out, "Plugin", builds.items[b]);
    put_commands(out, run);
    put_fact(out, "Started", run->started);
    fputs("</dl>\n", out);
    put_printout(out, print_ceilings, run);
}

static void put_method(FILE *out, const be_machine_report *report)
{
    put_element(out, "p", report->method);
    put_element(out, "p",
                strstr(report->run->command, " --out") ? "To repeat it, with another --out:"
                                                       : "To repeat it:");
    put_element(out, "pre class=verbatim", report->run->command);
}

static const struct {
    const char *id, *title;
    void (*put)(FILE *out, const be_machine_report *report);
    bool names_machine; /* the other parts name it in each group's title */
} parts[] = {{"verdict", "Verdict", put_verdicts, false}, {"charts", "Charts", put_charts, true},
             {"tables", "Tables", put_tables, false},     {"notes", "Notes", put_notes, true},
             {"why", "Why", put_reasons, false},          {"machine", "Machine", put_machine, true},
             {"methods", "Methods", put_method, true}};

static void put_head(be_arena *arena, FILE *out, const be_machine_report *reports, size_t count)
{
    be_names titles = {0};
    for (const be_machine_report *report = reports; report < reports + count; report++)
        for (size_t b = 0; b < report->run->plan.benchmark_count; b++)
            be_names_add(arena, &titles, report->run->plan.benchmarks[b].title);
    const char *title = titles.count > 2
                            ? be_format(arena, "%s and %zu more", titles.items[0], titles.count - 1)
                            : be_names_list(arena, &titles);
    if (be_run_is_predicted(reports->run))
        title = be_marked(arena, reports->run->plan.benchmarks, title);
    fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n",
          out);
    put_element(out, "title", title);
    fprintf(out, "<style>\n%s</style>\n<header>\n", be_html_style);
    put_element(out, "h1", title);
    for (const be_machine_report *report = reports; report < reports + count; report++)
        put_element(out, "p", report->origin);
    fputs("</header>\n", out);
}

static void put_answer_table(FILE *out, const be_table *table)
{
    fputs("<div class=wide tabindex=0><table class=answer>\n<thead><tr><th>", out);
    for (size_t c = 0; c < table->column_count; c++) {
        fputs("<th>", out);
        be_put_html(out, table->columns[c].group);
        put_element(out, "small", table->columns[c].heading);
    }
    fputs("<tbody>", out);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs("<tr>", out);
        put_element(out, "th", table->labels[row]);
        for (size_t c = 0; c < table->column_count; c++)
            put_element(out, "td", table->columns[c].cells[row].fields[0]);
    }
    fputs("</table></div>\n", out);
}

static void put_alarm(be_arena *arena, FILE *out, const be_machine_report *report)
{
    const char *const tag = report->run->machine.tag;
    if (report->failure_count == 0)
        return;
    fputs("<div class=alarm>\n", out);
    put_block(out, (be_text_block){be_format(arena,
                                             "Some results%s%s were wrong, failed or timed out, "
                                             "and are left out below",
                                             tag ? " on machine " : "", tag ? tag : ""),
                                   report->not_ok.statements, report->failure_count});
    fputs("</div>\n", out);
}

static void put_answer(be_arena *arena, FILE *out, const be_answer *answer,
                       const be_machine_report *reports, size_t count)
{
    fputs("<section id=answer>\n", out);
    for (size_t m = 0; m < count; m++)
        put_alarm(arena, out, &reports[m]);
    for (size_t t = 0; t < answer->table_count; t++) {
        put_element(out, "h2", answer->tables[t].question);
        if (answer->tables[t].key)
            put_element(out, "p class=key", answer->tables[t].key);
        put_answer_table(out, &answer->tables[t].table);
    }
    fputs("<div class=doubts>\n", out);
    put_block(out, answer->doubts);
    fputs("</div>\n", out);
    for (size_t i = 0; i < answer->afterword.count; i++)
        put_element(out, "p", answer->afterword.items[i]);
    for (size_t m = 0; m < count; m++) {
        be_text_block cautions = reports[m].cautions;
        const char *const tag = reports[m].run->machine.tag;
        cautions.title = be_join(arena, cautions.title, ", on machine ", tag ? tag : "");
        put_block(out, cautions);
    }
    put_block(out, answer->timings);
    /* The first chart sums up the answer if that has one row, or if it is the map of all its rows.
     */
    const be_plan *const plan = &reports->run->plan;
    const bool has_map = count == 1 && plan->benchmark_count == 1 &&
                         answer->row_count <= ROWS_BESIDE_A_MAP &&
                         be_map_parameter(arena, plan->benchmarks);
    if ((answer->row_count == 1 || has_map) && reports->pictures.count > 0)
        put_pictures(out, &(be_pictures){.items = reports->pictures.items, .count = 1});
    fputs("</section>\n", out);
}

void be_write_html(FILE *out, const be_machine_report *reports, size_t count,
                   const be_pictures *overlays)
{
    be_arena *const arena = reports->run->arena;
    const be_answer answer = be_answer_of(arena, reports, count, PAGE_ROWS);
    put_head(arena, out, reports, count);
    put_answer(arena, out, &answer, reports, count);
    for (size_t p = 0; p < BE_COUNT(parts); p++) {
        /* A run that answers no question is there for its charts and its times. */
        const bool open =
            answer.table_count == 0 && (parts[p].put == put_charts || parts[p].put == put_tables);
        fprintf(out, "<details id=%s%s>\n<summary><h2>%s</h2></summary>\n", parts[p].id,
                open ? " open" : "", parts[p].title);
        if (parts[p].put == put_charts)
            put_pictures(out, overlays);
        for (size_t t = 0; parts[p].put == put_tables && t < answer.time_count; t++) {
            put_element(out, "p class=key", answer.times[t].title);
            be_put_html_table(out, &answer.times[t].table);
        }
        for (size_t m = 0; m < count; m++) {
            if (parts[p].names_machine && reports[m].run->machine.tag)
                fprintf(out, "<h3>Machine %s</h3>\n", reports[m].run->machine.tag);
            parts[p].put(out, &reports[m]);
        }
        fputs("</details>\n", out);
    }
    fputs("</html>\n", out);
}
