/* OpenCL, through the loader that finds each vendor's driver. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "opencl_api.h"

#define ADVICE "(apt install pocl-opencl-icd for the CPU, or the GPU's own driver)"

enum { MOST = 32 };

static struct {
    OPENCL_FUNCTIONS(API_MEMBER)
} api;

static void *cards[MOST], *platform_of[MOST];
static void *card, *context, *program, *queues[DEVICE_QUEUES];
static int error;

static void check(const char *function, int result)
{
    if (result)
        device_fail("%s gave OpenCL error %d", function, result);
}

static void *made(const char *function, void *handle)
{
    check(function, error);
    return handle;
}

#define CALL(function, ...) check(#function, api.function(__VA_ARGS__))
#define MAKE(function, ...) made(#function, api.function(__VA_ARGS__, &error))
#define ASK(index, what, value) \
    CALL(clGetDeviceInfo, cards[index], what, sizeof(value), &(value), NULL)

static const char *load(int *devices)
{
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW), *platforms[MOST];
    uint32_t count = 0;
    int complete = 1;

    if (!library)
        return "libOpenCL not found " ADVICE;
    OPENCL_FUNCTIONS(API_LOOK_UP)
    if (!complete)
        return "libOpenCL is too old (apt install ocl-icd-libopencl1)";
    if (api.clGetPlatformIDs(MOST, platforms, &count) != 0)
        count = 0;
    *devices = 0;
    for (uint32_t p = 0; p < count && p < MOST && *devices < MOST; p++) {
        uint32_t found = 0;
        if (api.clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MOST - *devices, cards + *devices,
                               &found) != 0)
            continue;
        for (; found > 0 && *devices < MOST; found--)
            platform_of[(*devices)++] = platforms[p];
    }
    return *devices ? NULL : "no driver has a device " ADVICE;
}

static const char *describe(int index, struct device *found)
{
    char name[1024] = "", platform[1024] = "", version[1024] = "";
    uint64_t type = 0, shared_bytes = 0;
    size_t threads = 0;

    ASK(index, CL_DEVICE_NAME, name);
    ASK(index, CL_DRIVER_VERSION, version);
    ASK(index, CL_DEVICE_TYPE, type);
    ASK(index, CL_DEVICE_MAX_COMPUTE_UNITS, found->units);
    ASK(index, CL_DEVICE_MAX_CLOCK_FREQUENCY, found->megahertz);
    ASK(index, CL_DEVICE_LOCAL_MEM_SIZE, shared_bytes);
    ASK(index, CL_DEVICE_MAX_WORK_GROUP_SIZE, threads);
    CALL(clGetPlatformInfo, platform_of[index], CL_PLATFORM_VERSION, sizeof platform, platform,
         NULL);

    /* A simulator may claim to be of every type. */
    found->is_gpu = (type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU)) == CL_DEVICE_TYPE_GPU;
    found->shared_bytes = shared_bytes < UINT32_MAX ? (uint32_t)shared_bytes : UINT32_MAX;
    found->group_threads = (uint32_t)threads;
    (void)snprintf(found->name, sizeof found->name, "%s%.190s",
                   strstr(platform, "PoCL") ? "PoCL on " : "", name);
    (void)snprintf(found->version, sizeof found->version, "%.160s, driver %.60s", platform,
                   version);
    return NULL;
}

static void open_card(int index)
{
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform_of[index], 0};

    card = cards[index];
    context = MAKE(clCreateContext, properties, 1, &card, NULL, NULL);
    for (int queue = 0; queue < DEVICE_QUEUES; queue++)
        queues[queue] = MAKE(clCreateCommandQueue, context, card, 0);
}

static void build(const char *source)
{
    size_t bytes = 0;

    program = MAKE(clCreateProgramWithSource, context, 1, &source, NULL);
    /* PoCL would otherwise choose OpenCL C 3.0, whose pointers have another address space. */
    if (api.clBuildProgram(program, 1, &card, "-cl-std=CL1.2", NULL, NULL) == 0)
        return;
    CALL(clGetProgramBuildInfo, program, card, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        CALL(clGetProgramBuildInfo, program, card, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    device_fail_to_compile(log ? log : "");
}

static void *kernel(const char *name, uint32_t shared_bytes)
{
    (void)shared_bytes;
    return MAKE(clCreateKernel, program, name);
}

static union device_buffer allocate(size_t bytes)
{
    return (union device_buffer){.handle =
                                     MAKE(clCreateBuffer, context, CL_MEM_READ_WRITE, bytes, NULL)};
}

/* OpenCL has no call for this. Drivers pin a buffer that they allocate on the host. */
static void *allocate_pinned(size_t bytes)
{
    void *buffer =
        MAKE(clCreateBuffer, context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, NULL);
    return MAKE(clEnqueueMapBuffer, queues[0], buffer, 1, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                NULL, NULL);
}

static void upload(int queue, union device_buffer to, const void *from, size_t bytes)
{
    CALL(clEnqueueWriteBuffer, queues[queue], to.handle, 0, 0, bytes, from, 0, NULL, NULL);
}

static void launch(int queue, const struct device_kernel *k, uint32_t groups, void **arguments)
{
    const size_t group = k->threads, all = group * groups;

    for (uint32_t i = 0; i < KERNEL_BUFFERS + KERNEL_NUMBERS; i++)
        CALL(clSetKernelArg, k->handle, i, i < KERNEL_BUFFERS ? sizeof(void *) : sizeof(uint32_t),
             arguments[i]);
    CALL(clEnqueueNDRangeKernel, queues[queue], k->handle, 1, NULL, &all, &group, 0, NULL, NULL);
}

/* This ends a chunk. Without the flush, a queue might not start until it is waited for. */
static void download(int queue, void *to, union device_buffer from, size_t bytes)
{
    CALL(clEnqueueReadBuffer, queues[queue], from.handle, 0, 0, bytes, to, 0, NULL, NULL);
    CALL(clFlush, queues[queue]);
}

static void wait_for(int queue)
{
    CALL(clFinish, queues[queue]);
}

const struct driver opencl_driver = {
    .word = "opencl",
    .title = "OpenCL",
    .load = load,
    .describe = describe,
    .open = open_card,
    .build = build,
    .kernel = kernel,
    .allocate = allocate,
    .allocate_pinned = allocate_pinned,
    .upload = upload,
    .launch = launch,
    .download = download,
    .wait = wait_for,
};
