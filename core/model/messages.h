/* What the supervisor and a worker say to each other: one line of JSON each way for a request. */
#pragma once

#include "model/launch.h"
#include "model/machine.h"
#include "model/measurement.h"

/* Raise it with every change to a message, or to activity.h. */
enum { BE_MESSAGES_VERSION = 8 };

/* Each has the member of be_reply that is named after it. Those from DESCRIBE on are jobs. */
typedef enum be_request_kind {
    BE_ASK_PROBE,    /* what does this plugin declare? */
    BE_ASK_GPU,      /* open a GPU and describe it */
    BE_ASK_CEILINGS, /* measure those of the CPU or of a GPU */
    BE_ASK_DESCRIBE, /* which buffers, and how much memory, does this point need? */
    BE_ASK_MEASURE,
    BE_ASK_PROFILE,  /* one watched call of the only entrant, after verified ones that warm it up */
    BE_ASK_TRY,      /* call each entrant twice on each of two inputs, and verify every call */
    BE_ASK_AUDIT,    /* test the workload's own hooks, with right outputs from the only entrant */
    BE_ASK_SANITIZE, /* one call of the only entrant, for a worker under compute-sanitizer */
    BE_REQUEST_KINDS
} be_request_kind;

typedef struct be_entrant_request {
    const char *label; /* for a profiler's timeline: "cuda block=64 (kernel)" */
    size_t plugin;     /* index into be_job_request.plugins */
    const char *variant;
    be_values tuning;
    be_backend backend;
    be_program program;
    be_timing timing;
    uint32_t threads;
    double seconds;   /* how long to spend in its calls */
    be_habits habits; /* as far as they are known */
} be_entrant_request;

/* A job is a request about some entrants at one point. */
typedef struct be_job_request {
    const char *label;    /* for a profiler's timeline: "sort keys=u32 (1,024)" */
    const char **plugins; /* paths: the workload, then the extensions */
    size_t plugin_count;
    be_programs programs; /* if it has a folder, there are no plugins */
    be_output_options output;
    be_values values;
    uint64_t size, seed;
    uint64_t key;     /* tells the point from the run's others, in the result cache */
    uint64_t shuffle; /* seeds the order of the entrants in each round */
    double tolerance, element_tolerance, timeout;
    bool cold, pilot;
    bool quick; /* the run has only one pass, so its pilot should be short too */
    uint32_t device, threads;
    be_caches caches;      /* set as the request is sent */
    uint64_t pinned_bytes; /* to pin at once, since later jobs will need it */
    be_entrant_request *entrants;
    size_t entrant_count;
    double most_cost;  /* TRY: if above 0, a point that costs more is not run */
    const char *range; /* PROFILE: if set, turn Nsight Compute on in an NVTX range of this name */
} be_job_request;

typedef struct be_request {
    be_request_kind kind;
    const char *path;     /* PROBE */
    uint32_t device;      /* GPU and CEILINGS */
    bool of_gpu;          /* CEILINGS: those of that GPU, and not the CPU's */
    uint32_t threads;     /* CEILINGS: the CPU threads to use */
    uint64_t bytes;       /* CEILINGS: the memory to use */
    uint64_t cache_bytes; /* CEILINGS: the last-level cache of one core */
    be_job_request job;
} be_request;

typedef struct be_describe_reply {
    uint64_t size;
    double host_bytes, pinned_bytes, device_bytes;
    const char **skips; /* for each entrant, why it would be skipped; "" if it would run */
    size_t skip_count;
    be_buffer *buffers;
    size_t buffer_count;
} be_describe_reply;

typedef struct be_measure_reply {
    be_record *outcomes; /* for each entrant; the fields that say what was measured are not set */
    size_t outcome_count;
    const char **warnings;
    size_t warning_count;
} be_measure_reply;

/* In these, a text that does not apply is "". */
typedef struct be_profile_reply {
    const char *skip;
    bool traced;          /* the launches are known */
    const char *untraced; /* if not, why CUPTI could not list them */
    be_launch *launches;
    size_t launch_count;
    bool named; /* the NVTX range could be made */
} be_profile_reply;

typedef struct be_entrant_tried {
    const char *skip;
    double seconds;    /* of its quickest call */
    bool is_reference; /* so it was compared with itself */
} be_entrant_tried;

typedef struct be_try_reply {
    double cost;                /* roughly, in operations */
    be_entrant_tried *entrants; /* none if the cost is over the limit */
    size_t entrant_count;
    double verify_seconds; /* the harness's side of a call on a new input, reference included */
    const char *weakness;  /* what is wrong with the inputs */
    const char **warnings; /* of what verification could not see */
    size_t warning_count;
} be_try_reply;

typedef struct be_audit_reply {
    uint64_t rejected; /* outputs that were corrupted on purpose */
    const char **doubts;
    size_t doubt_count;
} be_audit_reply;

typedef struct be_sanitize_reply {
    bool called; /* false if the entrant was skipped */
    double seconds;
} be_sanitize_reply;

/* Why a request failed. */
typedef struct be_fault {
    be_status status;
    be_cause_kind kind;
    int32_t entrant; /* the one to blame, by its position in the request; or BE_ALL_ENTRANTS */
    be_error cause;
} be_fault;

typedef struct be_reply {
    json_t *probe; /* see plan/catalogue.h. Encoding takes the reference, and decoding gives one */
    be_card gpu;
    be_ceilings ceilings;
    be_describe_reply describe;
    be_measure_reply measure;
    be_profile_reply profile;
    be_try_reply tried;
    be_audit_reply audit;
    be_sanitize_reply sanitize;
} be_reply;

json_t *be_request_to_json(const be_request *request);
json_t *be_reply_to_json(be_request_kind kind, const be_reply *reply);
json_t *be_fault_to_json(const be_fault *fault); /* is sent in place of a reply */

/* Both refuse a message of another version, and one that lacks a field. */
bool be_request_from_json(be_arena *arena, const json_t *json, be_request *request,
                          be_error *error);
const be_reply *be_reply_from_json(be_arena *arena, const json_t *json, const be_request *request,
                                   be_fault *fault);
