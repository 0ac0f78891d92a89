#include "model/machine.h"

#include <assert.h>
#include <math.h>

const be_field be_card_fields[] = {
    BE_FIELD(be_card, name, "name"),
    BE_FIELD(be_card, capability, "capability"),
    BE_FIELD(be_card, multiprocessors, "multiprocessors"),
    BE_FIELD(be_card, memory, "memory", .whole = true),
    BE_FIELD(be_card, cache, "cache", .whole = true),
    BE_FIELD(be_card, driver, "driver"),
    BE_FIELD(be_card, driver_cuda, "driver_cuda"),
    BE_FIELD(be_card, runtime_cuda, "runtime_cuda"),
    BE_FIELD(be_card, link, "link", .optional = true),
    BE_FIELD(be_card, bus_id, "bus_id", .optional = true),
    BE_FIELD(be_card, integrated, "integrated", .optional = true),
    BE_FIELD(be_card, far, "far", .optional = true),
    BE_FIELD(be_card, device, "device"),
    BE_FIELD(be_card, ceilings, "ceilings", .fields = be_ceilings_fields, .optional = true),
    {0}};

static const be_field missing_fields[] = {
    BE_FIELD(be_missing_card, device, "device"), BE_FIELD(be_missing_card, why, "why"), {0}};

const be_field be_machine_fields[] = {
    BE_LIST(be_machine, other_gpus.items, other_gpus.count, "other_gpus", .optional = true),
    BE_FIELD(be_machine, cpu, "cpu"),
    BE_FIELD(be_machine, cpus, "cpus"),
    BE_FIELD(be_machine, threads, "threads"),
    BE_FIELD(be_machine, cache, "cache", .whole = true),
    BE_FIELD(be_machine, memory, "memory", .whole = true),
    BE_FIELD(be_machine, layout.cores, "cores", .optional = true),
    BE_FIELD(be_machine, layout.efficiency_cores, "efficiency_cores", .optional = true),
    BE_FIELD(be_machine, layout.sockets, "sockets", .optional = true),
    BE_FIELD(be_machine, layout.total_cache, "total_cache", .whole = true, .optional = true),
    BE_FIELD(be_machine, layout.own_places, "own_places", .optional = true),
    BE_FIELD(be_machine, layout.serial_cpu, "serial_cpu", .optional = true),
    BE_FIELD(be_machine, system, "system"),
    BE_FIELD(be_machine, openmp, "openmp", .codec = &be_values_codec),
    BE_FIELD(be_machine, binaries, "binaries", .codec = &be_values_codec, .optional = true),
    BE_LIST(be_machine, cards, card_count, "gpus", .fields = be_card_fields),
    BE_LIST(be_machine, missing, missing_count, "missing_gpus", .fields = missing_fields,
            .optional = true),
    BE_FIELD(be_machine, no_gpu, "no_gpu", .optional = true),
    {0}};

const be_card *be_card_of(const be_machine *machine, uint32_t device)
{
    for (size_t i = 0; i < machine->card_count; i++)
        if (machine->cards[i].device == device)
            return &machine->cards[i];
    return NULL;
}

const char *be_card_words(be_arena *arena, const be_machine *machine, const be_card *card)
{
    if (card && machine->card_count > 1)
        return be_format(arena, "%s (GPU %u)", card->name, card->device);
    return card ? card->name : "";
}

const char *be_which_card(be_arena *arena, const be_machine *machine, const be_benchmark *benchmark)
{
    if (machine->card_count < 2 || !be_uses_cuda(benchmark))
        return "";
    return be_card_words(arena, machine, be_card_of(machine, benchmark->device));
}

bool be_asked_for_card(const be_machine *machine, uint32_t device)
{
    for (size_t i = 0; i < machine->missing_count; i++)
        if (machine->missing[i].device == device)
            return true;
    return machine->no_gpu || be_card_of(machine, device);
}

const char *be_why_no_card(const be_machine *machine, uint32_t device)
{
    if (be_card_of(machine, device))
        return NULL;
    for (size_t i = 0; i < machine->missing_count; i++)
        if (machine->missing[i].device == device)
            return machine->missing[i].why;
    return machine->no_gpu ? machine->no_gpu : "no GPU";
}

be_ceilings be_ceilings_of(const be_machine *machine, uint32_t device)
{
    const be_card *const card = be_card_of(machine, device);
    be_ceilings ceilings = card ? card->ceilings : (be_ceilings){0};
    ceilings.thread = machine->ceilings.thread;
    ceilings.team = machine->ceilings.team;
    return ceilings;
}

uint32_t be_threads_of(const be_machine *machine, const be_entrant *entrant)
{
    if (be_backends[entrant->backend].one_thread)
        return 1;
    return entrant->threads > 0 ? entrant->threads : machine->threads;
}

uint32_t be_cores_for(const be_machine *machine, uint32_t threads)
{
    const uint32_t cores = machine->layout.cores;
    return cores > 0 && cores < threads ? cores : threads;
}

double be_cache_for(double of_one, double of_all, uint32_t threads)
{
    return fmax(of_one, fmin(of_one * threads, of_all));
}

const be_link *be_link_of(const be_ceilings *ceilings, be_timing timing)
{
    assert(be_timings[timing].copies);
    if (be_timings[timing].by_copier)
        return &ceilings->staged;
    return be_timings[timing].data == BE_IN_PINNED_MEMORY ? &ceilings->pinned : &ceilings->pageable;
}
