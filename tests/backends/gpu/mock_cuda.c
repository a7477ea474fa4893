/*
 * Stands in for libcuda and libnvrtc, and refuses what they would refuse. Kernels are compiled by
 * g++ and run on the CPU. Nothing in a stream happens until that stream is waited for.
 *
 * CUDA_MOCK_* variables describe the card, and CUDA_MOCK_LOG names a file for what it is asked.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../../../framework/device/cuda_api.h"
#include "mock_launch.h"

#define DECLARE(result, name, parameters) result name parameters;
CUDA_FUNCTIONS(DECLARE)
NVRTC_FUNCTIONS(DECLARE)

#ifndef SHIM
#define SHIM "cuda_on_host.h"
#endif
#define LOG(...) (void)(log_file && fprintf(log_file, __VA_ARGS__))

enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, INVALID_CONTEXT = 201, NOT_FOUND = 500, MOST = 256 };

static FILE *log_file;
static int started, current;

static int setting(const char *name, int usual)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : usual;
}

int cuInit(unsigned flags)
{
    const char *name = getenv("CUDA_MOCK_LOG");
    if (name && !log_file && (log_file = fopen(name, "a")))
        (void)setvbuf(log_file, NULL, _IOLBF, 0);
    started = !flags;
    return setting("CUDA_MOCK_INIT_ERROR", 0);
}

int cuDriverGetVersion(int *version)
{
    *version = setting("CUDA_MOCK_DRIVER", 12040);
    return 0;
}

int cuGetErrorName(int error, const char **name)
{
    *name = error == 100 ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_MOCK";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = 2;
    return started ? 0 : NOT_INITIALIZED;
}

/* A device's handle need not be its index. */
int cuDeviceGet(int *device, int index)
{
    *device = 'A' + index;
    return 0;
}

int cuDeviceGetName(char *name, int room, int device)
{
    return snprintf(name, room, "Mock card %c", device) < 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    const int values[] = {
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK] = 48 << 10,
        [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1500000,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 1,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = setting("CUDA_MOCK_MAJOR", 9),
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] =
            setting("CUDA_MOCK_SHARED_KB", 227) << 10,
    };
    *value = values[attribute];
    return device < 'A';
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = &current;
    return device < 'A';
}

int cuCtxSetCurrent(void *context)
{
    current = context == &current;
    return 0;
}

/* The compiler. Its image is the name of a shared object, after a word for its kind. */

static char object[64];
static int is_real; /* an architecture with machine code, and not only PTX */

int nvrtcVersion(int *major, int *minor)
{
    *major = 12, *minor = 4;
    return 0;
}

int nvrtcGetNumSupportedArchs(int *count)
{
    *count = 3;
    return 0;
}

int nvrtcGetSupportedArchs(int *architectures)
{
    architectures[0] = 50, architectures[1] = 80, architectures[2] = 90;
    return 0;
}

int nvrtcCreateProgram(void **program, const char *source, const char *name, int headers,
                       const char *const *texts, const char *const *names)
{
    FILE *file = fopen("mock.cc", "w");
    unsigned hash = 0;

    for (const char *c = source; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    (void)snprintf(object, sizeof object, "./mock-%x.so", hash);
    *program = object;
    return !file || fputs(source, file) < 0 || fclose(file) || !name || headers || texts || names;
}

int nvrtcCompileProgram(void *program, int count, const char *const *options)
{
    char command[4096];

    LOG("compile %s\n", options[0]);
    is_real = strstr(options[0], "=sm_") != NULL;
    if (count != 1 || setting("CUDA_MOCK_REJECT", 0))
        return 1;
    (void)snprintf(command, sizeof command, "g++ -O1 -w -shared -fPIC -include '%s' mock.cc -o %s",
                   SHIM, (char *)program);
    return access(program, F_OK) != 0 && system(command) != 0; /* NOLINT: the test's own command */
}

#define OUTPUT(what, ...)                                  \
    int nvrtcGet##what##Size(void *program, size_t *bytes) \
    {                                                      \
        *bytes = snprintf(NULL, 0, __VA_ARGS__) + 1;       \
        return !program;                                   \
    }                                                      \
    int nvrtcGet##what(void *program, char *text)          \
    {                                                      \
        return sprintf(text, __VA_ARGS__) < 0 || !program; \
    }

OUTPUT(ProgramLog, "kernels.cu(1): error: rejected\n\n1 error detected\n")
OUTPUT(CUBIN, "%s %s", is_real ? "CUBIN" : "none", object)
OUTPUT(PTX, "PTX %s", object)

static struct function {
    void *code;
    const char *name;
    unsigned shared_bytes;
} functions[MOST];
static int function_count;
static void (*run_grid)(struct mock_launch *);

int cuModuleLoadData(void **module, const void *image)
{
    const char *name = strchr(image, ' ') + 1;

    LOG("load %.*s\n", (int)strcspn(image, " "), (const char *)image);
    if (!current || !(*module = dlopen(name, RTLD_NOW)))
        return INVALID_CONTEXT;
    run_grid = (void (*)(struct mock_launch *))dlsym(*module, "run_grid");
    return 0;
}

int cuModuleGetFunction(void **function, void *module, const char *name)
{
    functions[function_count] = (struct function){dlsym(module, name), name, 48 << 10};
    *function = &functions[function_count];
    return functions[function_count++].code ? 0 : NOT_FOUND;
}

int cuFuncSetAttribute(void *function, int attribute, int value)
{
    ((struct function *)function)->shared_bytes = value;
    return attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
           value > setting("CUDA_MOCK_SHARED_KB", 227) << 10;
}

/* Memory. A device's address is a number in its high bits, which the host cannot follow. */

static struct memory {
    char *start;
    size_t bytes;
} on_card[MOST], pinned[MOST];
static int on_card_count, pinned_count;

static char *card_memory(unsigned long long address, size_t bytes)
{
    const struct memory *memory = &on_card[address >> 52 & (MOST - 1)];
    return bytes <= memory->bytes ? memory->start : NULL;
}

static int is_pinned(const char *start, size_t bytes)
{
    for (int i = 0; i < pinned_count; i++)
        if (start >= pinned[i].start && start + bytes <= pinned[i].start + pinned[i].bytes)
            return 1;
    return 0;
}

int cuMemAlloc_v2(unsigned long long *address, size_t bytes)
{
    if (!current || !bytes)
        return INVALID_VALUE;
    on_card[++on_card_count] = (struct memory){malloc(bytes), bytes};
    *address = (unsigned long long)on_card_count << 52;
    return 0;
}

int cuMemHostAlloc(void **memory, size_t bytes, unsigned flags)
{
    if (!current || !bytes || flags)
        return INVALID_VALUE;
    pinned[pinned_count++] = (struct memory){ *memory = malloc(bytes), bytes};
    return 0;
}

/* Streams. */

static struct stream {
    int count;
    struct step {
        void *to;
        const void *from;
        size_t bytes;
        const char *kernel;
        struct mock_launch launch;
    } steps[1 << 12];
} streams[8];
static int stream_count;

int cuStreamCreate(void **stream, unsigned flags)
{
    *stream = &streams[stream_count++];
    return current && flags == CU_STREAM_NON_BLOCKING ? 0 : INVALID_CONTEXT;
}

static int put_off(struct stream *stream, const char *what, struct step step)
{
    LOG("%s %d\n", what, (int)(stream - streams));
    stream->steps[stream->count++] = step;
    return 0;
}

/* The real driver takes pageable memory too, but then the copy overlaps nothing. */
int cuMemcpyHtoDAsync_v2(unsigned long long to, const void *from, size_t bytes, void *stream)
{
    const struct step step = {.to = card_memory(to, bytes), .from = from, .bytes = bytes};
    return step.to && is_pinned(from, bytes) ? put_off(stream, "in", step) : INVALID_VALUE;
}

int cuMemcpyDtoHAsync_v2(void *to, unsigned long long from, size_t bytes, void *stream)
{
    const struct step step = {.to = to, .from = card_memory(from, bytes), .bytes = bytes};
    return step.from && is_pinned(to, bytes) ? put_off(stream, "out", step) : INVALID_VALUE;
}

int cuLaunchKernel(void *function, unsigned groups_x, unsigned groups_y, unsigned groups_z,
                   unsigned threads_x, unsigned threads_y, unsigned threads_z,
                   unsigned shared_bytes, void *stream, void **arguments, void **extra)
{
    const struct function *f = function;
    struct mock_launch launch = {.function = f->code,
                                 .groups = groups_x,
                                 .threads = threads_x,
                                 .shared_bytes = shared_bytes};

    if (!groups_x || groups_y * groups_z * threads_y * threads_z != 1 || threads_x > 1024 ||
        shared_bytes > f->shared_bytes || extra)
        return INVALID_VALUE;
    for (int i = 0; i < 4; i++)
        launch.buffers[i] = card_memory(*(unsigned long long *)arguments[i], 1);
    for (int i = 0; i < 3; i++)
        launch.numbers[i] = *(unsigned *)arguments[4 + i];
    return put_off(stream, "launch", (struct step){.kernel = f->name, .launch = launch});
}

int cuStreamSynchronize(void *handle)
{
    struct stream *stream = handle;

    LOG("wait %d\n", (int)(stream - streams));
    for (struct step *step = stream->steps; step < stream->steps + stream->count; step++) {
        if (step->kernel) {
            run_grid(&step->launch);
            LOG("ran %s %lu %lu %lu\n", step->kernel, step->launch.lookups,
                step->launch.outside_own_bank, step->launch.words);
        } else {
            memcpy(step->to, step->from, step->bytes);
        }
    }
    stream->count = 0;
    return 0;
}
