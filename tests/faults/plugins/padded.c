/* Each element is an array of structs with holes. `style` says how the reference writes them. */
#include <breakeven/plugin.h>

enum { X, Y, PER_ELEMENT = 2 };

typedef struct item {
    uint8_t tag;
    float value;
} item;

static void describe(be_call *call)
{
    be_input(call, "x", BE_F32, PER_ELEMENT * call->size);
    be_output(call, "y", BE_OPAQUE, call->size)->element_size = PER_ELEMENT * sizeof(item);
}

static void set_fields(be_call *call, size_t elements)
{
    item *const y = call->data[Y];
    for (size_t i = 0; i < PER_ELEMENT * elements; i++) {
        y[i].tag = UINT8_MAX; /* as one of the poisons is */
        y[i].value = ((const float *)call->data[X])[i];
    }
}

static void fields(be_call *call)
{
    set_fields(call, call->size);
}

static void cleared(be_call *call)
{
    memset(call->data[Y], 0, call->size * PER_ELEMENT * sizeof(item));
    fields(call);
}

static void wrong_tag(be_call *call)
{
    fields(call);
    ((item *)call->data[Y])[(size_t)7 * PER_ELEMENT].tag = 0;
}

static void wrong_value(be_call *call)
{
    fields(call);
    ((item *)call->data[Y])->value += 1;
}

static void reference(be_call *call)
{
    if (be_is(call, "style", "cleared"))
        cleared(call);
    else
        set_fields(call, call->size - be_is(call, "style", "short"));
}

static const be_param params[] = {
    {"style", BE_CHOICE, 0, "fields", "fields, cleared, short", NULL}};

static const be_variant variants[] = {{.name = "fields", .run = fields},
                                      {.name = "cleared", .run = cleared},
                                      {.name = "wrong_tag", .run = wrong_tag},
                                      {.name = "wrong_value", .run = wrong_value}};

BE_PLUGIN(.name = "padded", BE_PARAMS(params), BE_VARIANTS(variants), .describe = describe,
          .reference = reference)
